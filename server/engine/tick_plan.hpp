#pragma once

#include <algorithm>
#include <atomic>
#include <vector>

#include "program/program.hpp"

namespace mocapd {

/// What moves each character now and after each scheduled change or cue, so that the tick thread can land those by
/// itself.
struct TickPlan {
  struct Step {
    Tick from = 0;
    Programs programs;
    std::optional<ShowClock> clock;  ///< That they run on, if the stage has a show.
    /// Only a copy of this step has the same, so the tick thread can keep what it has looked up in its programs.
    std::uint64_t serial = next_serial();
  };

  /// In the order of their ticks. There is always one, and the first is the present, whatever its tick.
  std::vector<Step> steps = {Step()};

  /// Real-time safe.
  const Step& step_at(Tick tick) const {
    return *std::prev(std::ranges::upper_bound(steps.begin() + 1, steps.end(), tick, {}, &Step::from));
  }

  static std::uint64_t next_serial() {
    static std::atomic<std::uint64_t> next = 1;
    return next++;
  }
};

}  // namespace mocapd
