#pragma once

#include <algorithm>
#include <functional>

#include "engine/clock.hpp"

namespace mocapd::testing {

/// Time passes only when the loop waits, or when a test says so.
class FakeClock : public Clock {
 public:
  Time now() const override { return time; }
  void sleep_until(Time until) override {
    time = std::max(time, until);
    if (while_asleep) while_asleep();
  }
  void wake_at(Time until) override { time = std::max(time, until) + oversleep; }

  Time time{-1};  ///< Just before tick 0.
  Time oversleep{0};
  std::function<void()> while_asleep;  ///< What the rest of the world does meanwhile.
};

}  // namespace mocapd::testing
