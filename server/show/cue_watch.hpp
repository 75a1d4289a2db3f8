#pragma once

#include "stage/cues/show_state.hpp"

namespace mocapd {

/// Finds the cues that land as a show goes from tick to tick. One thread uses it.
class CueWatch {
 public:
  /// `show` is as it is on `first`, the first tick that will be given.
  CueWatch(const std::optional<ShowState>& show, Tick first);

  /// The cues that land on a tick, in order. It is called for every tick in turn. Those that a seek passes are not
  /// among them, and one that is due just where the clock stands is given once the clock runs.
  std::vector<TimedCue> landed_on(Tick tick, const ShowState& show);

 private:
  FineTick reached_;
  bool has_given_reached_ = false;  ///< Whether the cues at that very time have been given.
  std::uint32_t seeks_ = 0;
  std::uint32_t gos_ = 0;
};

}  // namespace mocapd
