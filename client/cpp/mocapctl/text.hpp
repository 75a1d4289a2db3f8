#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace mocapd::ctl {

/// Safe for a terminal: control characters become `\u001b` and the like, and bytes that are not UTF-8 become U+FFFD.
/// A line of JSON stays JSON, with the same meaning.
std::string printable(std::string_view text);

/// A printable JSON string, with its quotes.
std::string json_string(std::string_view text);

/// "1 frame", "2 frames".
std::string counted(const std::string& number, const std::string& noun);

/// A finite decimal number, and nothing else.
std::optional<double> parse_seconds(std::string_view text);

/// A whole number, and nothing else.
std::optional<std::int64_t> parse_integer(std::string_view text);

/// A whole number above 0, and nothing else.
std::optional<std::uint64_t> parse_count(std::string_view text);

/// What one of those parsers made of `found`. Throws `std::invalid_argument` if that is nothing.
template <typename Value>
Value expect(std::optional<Value> value, const std::string& expected, const std::string& found) {
  if (!value) throw std::invalid_argument("expected " + expected + ", found '" + found + "'");
  return *value;
}

}  // namespace mocapd::ctl
