#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace mocapd {

/// The most bytes in the name of a joint, a character or a host.
inline constexpr std::size_t kLongestName = 255;

/// ASCII only, whatever the locale.
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }

std::string to_lower(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);

/// As much of the start of UTF-8 text as fits in `bytes`, without splitting a character.
std::string_view cut_to(std::string_view text, std::size_t bytes);

/// Safe for one line of a terminal or a log.
/// Control characters become escapes, and bytes that are not UTF-8 become U+FFFD.
std::string printable(std::string_view text);

/// Printable, in double quotes, and cut short if it is long.
std::string in_quotes(std::string_view text);

/// Every byte but ASCII letters, digits and those in `kept` becomes %XX.
std::string percent_encoded(std::string_view text, std::string_view kept);

/// Each %XX becomes its byte. Nothing if two hexadecimal digits do not follow a %.
std::optional<std::string> percent_decoded(std::string_view text);

/// "a, b, c", cut short if there are many.
std::string list_of(std::span<const std::string> names);

/// The end of a message about an unknown word: the nearest known one or, if none is near, the choices.
std::string suggestion(std::string_view word, std::span<const std::string> known);

/// Such as "1 joint" or "2 joints".
std::string counted(std::size_t count, std::string_view noun, std::string_view plural_ending = "s");

}  // namespace mocapd
