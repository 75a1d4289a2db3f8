#pragma once

#include "stage/played_stage.hpp"

namespace mocapd {

/// Makes the walks of a played stage as they are wanted, and keeps only the latest. Going back in time starts again.
class ReplayedWalks : public WalkSource {
 public:
  /// Each walk follows from the one before. To catch up by more than `most_at_once` it starts from standing, which
  /// gives the same route, but may have the figure on the other foot.
  explicit ReplayedWalks(std::shared_ptr<const PlayedStage> played, std::size_t most_at_once = SIZE_MAX)
      : played_(std::move(played)), most_at_once_(most_at_once) {}

  const Walk* walk_at(const Steering& steering, Seconds seconds) override {
    return shared_walk_at(steering, seconds).get();
  }
  const std::shared_ptr<const Walk>& shared_walk_at(const Steering& steering, Seconds seconds);

 private:
  struct Position {
    std::shared_ptr<const Walk> walk;
    std::size_t errands = 0;  ///< That have begun.
  };

  std::shared_ptr<const PlayedStage> played_;
  std::size_t most_at_once_;
  std::map<std::uint64_t, Position> positions_;
};

}  // namespace mocapd
