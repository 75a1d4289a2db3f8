#pragma once

#include <set>
#include <vector>

#include "engine/tapes.hpp"
#include "program/signals/live_walks.hpp"

namespace mocapd {

/// Writes the latest walks of every figure that is steered live on its tape.
class WalkSignal : public Signal {
 public:
  struct Entry {
    std::shared_ptr<LiveWalks> live;
    WalkPair walks;
  };

  // One thread calls these two.
  void publish(const std::vector<Entry>& entries);
  /// The tick thread must never be the last to let go of a walk, so each is kept until nothing else has it.
  void free_unused();

  void write(const TapePosition& position, Clock::Time time) override;

 private:
  TickExchange<std::vector<Entry>> exchange_{{}};
  std::set<std::shared_ptr<const Walk>> kept_;
};

}  // namespace mocapd
