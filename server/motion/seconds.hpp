#pragma once

#include <chrono>
#include <cmath>
#include <limits>

namespace mocapd {

/// A duration, or a time from a start that its name gives. It becomes a plain number only in JSON, on the wire and
/// inside numerical solvers.
using Seconds = std::chrono::duration<double>;

constexpr Seconds operator""_s(long double seconds) { return Seconds(static_cast<double>(seconds)); }
constexpr Seconds operator""_s(unsigned long long seconds) { return Seconds(static_cast<double>(seconds)); }

inline constexpr Seconds kForever(std::numeric_limits<double>::infinity());

/// The time that is `share` of the way from one to the other.
inline Seconds between(Seconds from, Seconds to, double share) {
  return Seconds(std::lerp(from.count(), to.count(), share));
}

}  // namespace mocapd
