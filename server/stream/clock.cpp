#include "stream/clock.hpp"

#include <cerrno>
#include <ctime>

namespace mocapd {
namespace {

constexpr std::chrono::milliseconds kHeadStart(5);

}  // namespace

void SystemClock::restart() {
  zero_ = std::chrono::steady_clock::now() + kHeadStart;
  epoch_ = std::chrono::system_clock::now().time_since_epoch() + kHeadStart;
}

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
