#include "text.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

namespace mocapd::ctl {
namespace {

constexpr char32_t replacement = 0xFFFD;

bool is_surrogate(char32_t code) { return code >= 0xD800 && code <= 0xDFFF; }
bool is_control(char32_t code) { return code < 0x20 || (code >= 0x7F && code < 0xA0); }

void append_utf8(std::string& text, char32_t code) {
  constexpr std::array<char32_t, 4> lead{0x00, 0xC0, 0xE0, 0xF0};
  int trailing = 0;
  for (const char32_t needs_more : {0x80, 0x800, 0x10000}) trailing += code >= needs_more ? 1 : 0;
  text += static_cast<char>(lead[trailing] | (code >> (6 * trailing)));
  while (trailing-- > 0) text += static_cast<char>(0x80 | ((code >> (6 * trailing)) & 0x3F));
}

/// Removes the first character of `text`, or only the first byte if that starts no valid character.
std::optional<char32_t> take_utf8(std::string_view& text) {
  constexpr std::array<char32_t, 4> least{0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  if (lead < 0x80) return lead;

  std::size_t trailing = 0;
  for (const unsigned needs_more : {0xC0, 0xE0, 0xF0}) trailing += lead >= needs_more ? 1 : 0;
  if (trailing == 0 || lead > 0xF4 || text.size() < trailing) return std::nullopt;
  char32_t code = lead & (0x3FU >> trailing);
  for (const char byte : text.substr(0, trailing)) {
    if ((byte & 0xC0) != 0x80) return std::nullopt;
    code = (code << 6) | (byte & 0x3F);
  }
  if (code < least[trailing] || code > 0x10FFFF || is_surrogate(code)) return std::nullopt;
  text.remove_prefix(trailing);
  return code;
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    if (!take_utf8(text)) return false;
  }
  return true;
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit_at = [&](std::size_t at) -> char32_t {
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? (first << 8) | second : (second << 8) | first;
  };
  std::string text;
  for (std::size_t at = 0; at + 2 <= bytes.size(); at += 2) {
    char32_t code = unit_at(at);
    if ((code & 0xFC00) == 0xD800 && at + 4 <= bytes.size() && (unit_at(at + 2) & 0xFC00) == 0xDC00) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10) + (unit_at(at) & 0x3FF);
    }
    append_utf8(text, is_surrogate(code) ? replacement : code);
  }
  if (bytes.size() % 2 != 0) append_utf8(text, replacement);
  return text;
}

std::string from_windows_1252(std::string_view bytes) {
  // Bytes 0x80 to 0x9F. All the others are their own code points.
  constexpr std::u16string_view specials =
      u"\u20AC\uFFFD\u201A\u0192\u201E\u2026\u2020\u2021\u02C6\u2030\u0160\u2039\u0152\uFFFD\u017D\uFFFD"
      u"\uFFFD\u2018\u2019\u201C\u201D\u2022\u2013\u2014\u02DC\u2122\u0161\u203A\u0153\uFFFD\u017E\u0178";
  std::string text;
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    append_utf8(text, byte >= 0x80 && byte < 0xA0 ? specials[byte - 0x80] : byte);
  }
  return text;
}

template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, number);
  return error == std::errc{} && end == last ? std::optional(number) : std::nullopt;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const char32_t code = take_utf8(text).value_or(replacement);
    if (is_control(code)) {
      safe += fmt::format("\\u{:04x}", static_cast<unsigned>(code));
    } else {
      append_utf8(safe, code);
    }
  }
  return safe;
}

std::string json_string(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += c;
  }
  return '"' + printable(escaped) + '"';
}

std::string counted(const std::string& number, const std::string& noun) {
  return number + ' ' + noun + (number == "1" ? "" : "s");
}

std::string to_utf8(std::string_view file) {
  if (file.starts_with("\xFF\xFE")) return from_utf16(file.substr(2), false);
  if (file.starts_with("\xFE\xFF")) return from_utf16(file.substr(2), true);
  // These files start with an ASCII character, so in UTF-16 without a mark one of the first two bytes is zero.
  if (file.size() >= 2 && (file[0] == '\0' || file[1] == '\0')) return from_utf16(file, file[0] == '\0');
  if (file.starts_with("\xEF\xBB\xBF")) file.remove_prefix(3);
  return is_utf8(file) ? std::string(file) : from_windows_1252(file);
}

std::optional<double> parse_seconds(std::string_view text) {
  const auto seconds = parse_number<double>(text);
  return seconds && std::isfinite(*seconds) ? seconds : std::nullopt;
}

std::optional<std::int64_t> parse_integer(std::string_view text) { return parse_number<std::int64_t>(text); }

std::optional<std::uint64_t> parse_count(std::string_view text) {
  const auto count = parse_number<std::uint64_t>(text);
  return count > 0U ? count : std::nullopt;
}

}  // namespace mocapd::ctl
