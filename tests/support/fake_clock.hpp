#pragma once

#include <algorithm>

#include "engine/clock.hpp"

namespace mocapd::testing {

/// Time passes only when the loop waits, or when a test says so.
class FakeClock : public Clock {
 public:
  Time now() const override { return time; }
  void sleep_until(Time until) override { time = std::max(time, until); }
  void wake_at(Time until) override { time = std::max(time, until) + oversleep; }

  Time time{-1};  ///< Just before tick 0.
  Time oversleep{0};
};

}  // namespace mocapd::testing
