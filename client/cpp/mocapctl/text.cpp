#include "text.hpp"

#include <charconv>
#include <cmath>
#include <iterator>

#include <fmt/format.h>
#include <utf8.h>

namespace mocapd::ctl {
namespace {

constexpr char32_t replacement = 0xFFFD;

bool is_control(char32_t code) { return code < 0x20 || (code >= 0x7F && code < 0xA0); }

void append_escaped(std::string& safe, std::string_view valid_utf8) {
  for (std::string_view::iterator next = valid_utf8.begin(); next != valid_utf8.end();) {
    const std::string_view::iterator start = next;
    const char32_t code = utf8::next(next, valid_utf8.end());
    if (is_control(code)) {
      safe += fmt::format("\\u{:04x}", static_cast<unsigned>(code));
    } else {
      safe.append(start, next);
    }
  }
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
  while (true) {
    const auto valid_size = static_cast<std::size_t>(utf8::find_invalid(text.begin(), text.end()) - text.begin());
    append_escaped(safe, text.substr(0, valid_size));
    if (valid_size == text.size()) return safe;
    utf8::append(replacement, std::back_inserter(safe));
    text.remove_prefix(valid_size + 1);
  }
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
