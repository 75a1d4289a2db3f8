#pragma once

#include <algorithm>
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
    Serial serial;                   ///< By which the tick thread keeps what it has looked up in the programs.
  };

  /// In the order of their ticks. There is always one, and the first is the present, whatever its tick.
  std::vector<Step> steps = {Step()};

  /// Real-time safe.
  const Step& step_at(Tick tick) const {
    return *std::prev(std::ranges::upper_bound(steps.begin() + 1, steps.end(), tick, {}, &Step::from));
  }
};

}  // namespace mocapd
