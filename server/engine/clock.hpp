#pragma once

#include <chrono>

namespace mocapd {

/// The server's clock, which reads 0 at tick 0. Tests replace it with one that they move by hand.
class Clock {
 public:
  using Time = std::chrono::nanoseconds;

  virtual ~Clock() = default;

  virtual Time now() const = 0;

  /// May return a little late.
  virtual void sleep_until(Time time) = 0;

  /// Returns as near to `time` as it can, at some cost in processor time.
  virtual void wake_at(Time time) = 0;
};

class SystemClock : public Clock {
 public:
  /// `wake_at` spins for the last `spin`. It reads 0 at the wall-clock time `epoch`.
  SystemClock(std::chrono::nanoseconds spin, std::chrono::nanoseconds epoch);

  Time now() const override { return std::chrono::steady_clock::now() - zero_; }
  void sleep_until(Time time) override;
  void wake_at(Time time) override;

 private:
  std::chrono::steady_clock::time_point zero_;
  std::chrono::nanoseconds spin_;
};

}  // namespace mocapd
