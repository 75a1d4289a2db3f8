#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace mocapd::ctl {

/// Safe for a terminal: control characters become `\u001b` and the like, and bytes that are not UTF-8 become U+FFFD.
/// A line of JSON stays JSON, with the same meaning.
std::string printable(std::string_view text);

/// A printable JSON string, with its quotes.
std::string json_string(std::string_view text);

/// A text file as valid UTF-8 with no byte order mark, whether it was saved as UTF-8, UTF-16 or Windows-1252.
std::string to_utf8(std::string_view file);

/// A finite decimal number, and nothing else.
std::optional<double> parse_seconds(std::string_view text);

/// A whole number above 0, and nothing else.
std::optional<std::uint64_t> parse_count(std::string_view text);

}  // namespace mocapd::ctl
