#pragma once

#include <map>

#include "stage/cues/cue_chain.hpp"
#include "steering/crowd/wander.hpp"

namespace mocapd {

/// A stage played through with no clock and no signals, as a render needs. Where the cues alone do not say what
/// happens, because there are wanderers, it does what a running show would.
struct PlayedStage {
  struct Step {
    FineTick from;
    Cast cast;
  };

  /// All that followed from one steering.
  struct Errands {
    std::shared_ptr<const Gait> gait;
    std::shared_ptr<const Wander> wander;  ///< The errands point to its idles.
    std::shared_ptr<const Walk> first;
    std::vector<Errand> errands;
  };

  std::vector<Step> steps;                    ///< In order. The first is from time 0.
  std::map<std::uint64_t, Errands> wandered;  ///< By the steering's id.
};

/// `script` is null for a stage that has no show, and otherwise starts with `cast`. Throws Cancelled.
std::shared_ptr<const PlayedStage> play_stage(const Cast& cast, const CueChain* script, TickRate rate, Seconds length,
                                              const std::stop_token& stop = {});

/// Makes the walks of a played stage as they are wanted, and keeps only the latest. Going back in time starts again.
class ReplayedWalks : public WalkSource {
 public:
  explicit ReplayedWalks(std::shared_ptr<const PlayedStage> played) : played_(std::move(played)) {}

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
  std::map<std::uint64_t, Position> positions_;
};

}  // namespace mocapd
