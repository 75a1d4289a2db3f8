#include "engine/clock.hpp"

#include <cerrno>
#include <ctime>

#include "support/wall_time.hpp"

namespace mocapd {

SystemClock::SystemClock(std::chrono::nanoseconds spin, std::chrono::nanoseconds epoch)
    : zero_(std::chrono::steady_clock::now() + (epoch - wall_time())), spin_(spin) {}

void SystemClock::sleep_until(Time time) {
  if (now() >= time) return;
  // The standard library would turn this into a relative sleep, which overshoots by any delay before it starts.
  const Time absolute = zero_.time_since_epoch() + time;
  const auto seconds = std::chrono::floor<std::chrono::seconds>(absolute);
  const timespec deadline{seconds.count(), (absolute - seconds).count()};
  while (::clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &deadline, nullptr) == EINTR) {
  }
}

void SystemClock::wake_at(Time time) {
  sleep_until(time - spin_);
  while (now() < time) {
  }
}

}  // namespace mocapd
