#pragma once

#include <cassert>
#include <chrono>
#include <cmath>
#include <cstdint>

#include "motion/seconds.hpp"

namespace mocapd {

/// Counts from 0 at the server's start or its epoch, and never pauses.
using Tick = std::int64_t;

/// Converts between ticks and time. It always works from tick 0, so no error builds up at any rate.
class TickRate {
 public:
  explicit TickRate(double hertz) : hertz_(hertz) { assert(hertz > 0); }

  double hertz() const { return hertz_; }
  Seconds seconds_in(Tick ticks) const { return Seconds(static_cast<double>(ticks) / hertz_); }
  std::chrono::nanoseconds time_of(Tick tick) const {
    return std::chrono::nanoseconds(std::llround(seconds_in(tick).count() * 1e9));
  }

  /// The last tick that is due at or before `time`.
  Tick tick_at(std::chrono::nanoseconds time) const {
    const auto near = static_cast<Tick>(std::llround(Seconds(time).count() * hertz_));
    return time_of(near) <= time ? near : near - 1;
  }

 private:
  double hertz_;
};

}  // namespace mocapd
