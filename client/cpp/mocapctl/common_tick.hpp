#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>

namespace mocapd::ctl {

/// What one server said of its clock.
struct TickReading {
  std::int64_t tick = 0;
  double tick_rate = 0;
  std::chrono::duration<double> age{};         ///< Since the answer came.
  std::chrono::duration<double> round_trip{};  ///< Connecting included.
};

/// The tick that is `ticks_ahead` of the foremost server, or else just far enough ahead for a change to reach them all.
/// Needs at least one reading. Throws `std::runtime_error` if the servers do not count ticks alike.
std::int64_t common_tick(std::span<const TickReading> readings, std::optional<std::int64_t> ticks_ahead);

}  // namespace mocapd::ctl
