#include "common_tick.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <fmt/format.h>

namespace mocapd::ctl {
namespace {

constexpr double lead_seconds = 0.25;   // For a server to compile a change and flush it to its disk.
constexpr std::int64_t lead_ticks = 2;  // A server prepares its next tick early.
constexpr double max_spread_seconds = 10;

std::int64_t present_tick(const TickReading& reading) {
  return reading.tick + static_cast<std::int64_t>(reading.age.count() * reading.tick_rate);
}

}  // namespace

std::int64_t common_tick(std::span<const TickReading> readings, std::optional<std::int64_t> ticks_ahead) {
  const auto [slowest, fastest] = std::ranges::minmax(readings, {}, &TickReading::tick_rate);
  const double rate = fastest.tick_rate;
  if (slowest.tick_rate != rate) {
    throw std::runtime_error(
        fmt::format("the servers tick at {:g} and {:g} Hz; nothing was sent", slowest.tick_rate, rate));
  }
  const auto [hindmost, foremost] = std::ranges::minmax(readings, {}, present_tick);
  const double spread = static_cast<double>(present_tick(foremost) - present_tick(hindmost)) / rate;
  if (spread > max_spread_seconds) {
    throw std::runtime_error(
        fmt::format("the servers' ticks are {:.0f} s apart, so they need a common epoch; nothing was sent", spread));
  }
  const double round_trip = std::ranges::max(readings, {}, &TickReading::round_trip).round_trip.count();
  const auto lead = static_cast<std::int64_t>(std::ceil((lead_seconds + 2 * round_trip) * rate)) + lead_ticks;
  return present_tick(foremost) + ticks_ahead.value_or(lead);
}

}  // namespace mocapd::ctl
