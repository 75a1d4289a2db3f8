#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace mocapd {

/// Since 1970.
inline std::chrono::nanoseconds wall_time() { return std::chrono::system_clock::now().time_since_epoch(); }

/// An RFC 3339 time, such as 2027-03-01T19:30:00.5+01:00, from 1970 to 2199. Nothing if it is not one.
std::optional<std::chrono::nanoseconds> parse_wall_time(const std::string& text);

/// The present in UTC, for a file's name: 20270301-183000.
std::string time_for_a_name();

}  // namespace mocapd
