#include "formats/text/scanner.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "formats/limits.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "trim.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kLongestNumber = 400;
constexpr std::ptrdiff_t kPlainLookahead = 24;

bool is_line_end(char c) { return c == '\n' || c == '\r'; }

/// Reads a plain decimal such as -12.3456, which is nearly every number in a capture, several times as fast as
/// std::from_chars. Gives nullptr for anything else. It may read up to kPlainLookahead bytes.
const char* read_plain_decimal(const char* at, float& value) {
  constexpr int kMostDigits = 9;  // On each side of the point: 18 fit in 64 bits.
  static constexpr std::array<double, kMostDigits + 1> kTenths = {1,    1e-1, 1e-2, 1e-3, 1e-4,
                                                                  1e-5, 1e-6, 1e-7, 1e-8, 1e-9};
  const bool negative = *at == '-';
  at += negative ? 1 : 0;

  std::int64_t digits = 0;
  const auto read_digits = [&] {
    int count = 0;
    for (; count < kMostDigits && is_digit(*at); ++count) digits = digits * 10 + (*at++ - '0');
    return count;
  };
  const int whole = read_digits();
  int decimals = 0;
  if (*at == '.') {
    ++at;
    decimals = read_digits();
  }
  if (whole + decimals == 0 || (*at != ' ' && *at != '\t' && !is_line_end(*at))) return nullptr;
  value = static_cast<float>(static_cast<double>(negative ? -digits : digits) *
                             kTenths[static_cast<std::size_t>(decimals)]);
  return at;
}

}  // namespace

std::optional<double> parse_number(std::string_view word) {
  if (word.size() > kLongestNumber) return std::nullopt;
  std::string plain(word);
  if (plain.starts_with("\xE2\x88\x92")) plain.replace(0, 3, "-");  // The minus sign of word processors.
  if (plain.starts_with('+') && !plain.starts_with("+-")) plain.erase(0, 1);
  if (const std::size_t comma = plain.find(','); comma < plain.size() - 1 && is_digit(plain[comma + 1])) {
    plain[comma] = '.';
  }

  double value = 0;
  const auto [end, failure] = std::from_chars(plain.data(), plain.data() + plain.size(), value);
  const std::string rest = to_lower(end);
  const bool windows_nan = rest.starts_with("#ind") || rest.starts_with("#inf") || rest.starts_with("#qnan");
  if (failure != std::errc() || (end != plain.data() + plain.size() && !windows_nan)) return std::nullopt;
  return std::isfinite(value) && !windows_nan ? value : std::numeric_limits<double>::quiet_NaN();
}

std::size_t Scanner::blank_at(std::size_t offset) const {
  const char c = text_[offset];
  if (c == ' ' || c == '\t' || c == '\f' || c == '\v') return 1;

  if (static_cast<unsigned char>(c) < 0xC2) return 0;
  // No-break, zero-width and ideographic spaces come with text that is pasted from a page or a document.
  for (const std::string_view space : {"\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x8B", "\xE3\x80\x80", "\xEF\xBB\xBF"}) {
    if (text_.substr(offset).starts_with(space)) return space.size();
  }
  return 0;
}

bool Scanner::ends_word(std::size_t offset) const {
  if (offset == text_.size()) return true;
  const char c = text_[offset];
  return is_line_end(c) || c == '{' || c == '}' || blank_at(offset) > 0;
}

void Scanner::skip_blanks() {
  while (at_ < text_.size() && blank_at(at_) > 0) at_ += blank_at(at_);
}

bool Scanner::at_comment() const { return text_[at_] == '#' || text_.substr(at_).starts_with("//"); }

bool Scanner::skip_space() {
  while (at_ < text_.size()) {
    if (is_line_end(text_[at_])) {
      ++at_;
    } else if (const std::size_t blank = blank_at(at_); blank > 0) {
      at_ += blank;
    } else if (at_comment()) {
      rest_of_line();
    } else {
      return true;
    }
  }
  return false;
}

std::string_view Scanner::peek() {
  if (!skip_space()) return {};
  std::size_t end = at_;
  while (!ends_word(end)) ++end;
  return text_.substr(at_, std::max<std::size_t>(end - at_, 1));
}

std::string_view Scanner::word() {
  const std::string_view next = peek();
  at_ += next.size();
  return next;
}

bool Scanner::accept(std::string_view keyword) {
  if (!skip_space() || !equal_ignoring_case(text_.substr(at_, keyword.size()), keyword)) return false;
  const std::size_t end = at_ + keyword.size();
  if (is_letter(keyword.back()) && end < text_.size() && is_letter(text_[end])) return false;
  at_ = text_.substr(end).starts_with(':') ? end + 1 : end;
  return true;
}

bool Scanner::accept_label(std::string_view keyword) {
  if (!accept(keyword)) return false;
  if (text_[at_ - 1] == ':') return true;
  skip_blanks();
  if (at_ < text_.size() && (text_[at_] == ':' || text_[at_] == '=')) ++at_;
  return true;
}

void Scanner::expect(std::string_view keyword) {
  if (!accept(keyword)) fail_expecting(in_quotes(keyword));
}

std::string_view Scanner::rest_of_line() {
  skip_blanks();
  const std::size_t start = at_;
  while (at_ < text_.size() && !is_line_end(text_[at_])) ++at_;
  return trim(text_.substr(start, at_ - start));
}

double Scanner::number(std::string_view what) {
  std::string_view next = peek();
  if (!parse_number(next)) next = next.substr(0, next.find('#'));  // A comment, unless it is as in "1.#IND".
  const std::optional<double> value = parse_number(next);
  if (!value || std::isnan(*value)) fail_expecting(what);
  at_ += next.size();
  return *value;
}

std::size_t Scanner::count(std::string_view what, std::size_t limit) {
  const std::string_view next = peek();
  const std::size_t start = at_;
  const double value = number(what);
  if (value < 0 || value != std::floor(value) || value > static_cast<double>(limit)) {
    fail(start,
         fmt::format("expected {}, a whole number up to the limit of {}, but found {}", what, limit, in_quotes(next)));
  }
  return static_cast<std::size_t>(value);
}

void Scanner::append_line_of_numbers(std::vector<float>& values, std::size_t width) {
  std::size_t room = width;
  const char* const begin = text_.data();
  const char* const end = begin + text_.size();
  const char* at = begin + at_;
  while (true) {
    while (at < end && (*at == ' ' || *at == '\t')) ++at;
    if (at == end || is_line_end(*at)) break;
    float value = 0;
    const char* next = end - at > kPlainLookahead && room > 0 ? read_plain_decimal(at, value) : nullptr;
    if (!next) {
      at_ = static_cast<std::size_t>(at - begin);
      if (const std::size_t blank = blank_at(at_); blank > 0) {
        at += blank;
        continue;
      }
      if (at_comment() || at_severed_number()) return static_cast<void>(rest_of_line());
      if (room == 0) fail_expecting(fmt::format("the end of the row after {} numbers, one for each channel", width));
      value = unusual_value();
      next = begin + at_;
    }
    values.push_back(value);
    --room;
    at = next;
  }
  at_ = static_cast<std::size_t>(at - begin);
}

bool Scanner::at_severed_number() const {
  if (bytes_left() > kLongestNumber) return false;
  const std::string rest(text_.substr(at_));
  return !parse_number(rest) && parse_number(rest + '0');
}

float Scanner::unusual_value() {
  // Exponents and long decimals are common enough to deserve a way round the copies that parse_number makes.
  double value = 0;
  const auto [end, failure] = std::from_chars(text_.data() + at_, text_.data() + text_.size(), value);
  auto next = static_cast<std::size_t>(end - text_.data());
  if (failure != std::errc() || !ends_word(next) || !std::isfinite(value)) {
    const std::optional<double> parsed = parse_number(peek());
    if (!parsed) fail_expecting("a number");
    value = *parsed;
    next = at_ + peek().size();
  }
  if (std::abs(value) > limits::kLargestValue) {
    fail_expecting(fmt::format("a number up to {:g}", limits::kLargestValue));
  }
  if (std::isnan(value) && !first_nan_) first_nan_ = at_;
  at_ = next;
  return static_cast<float>(value);
}

void Scanner::fail(std::size_t offset, std::string_view message) const {
  throw InputError(Fault::BadFile, fmt::format("{}: {}", source_.locate(offset), message));
}

void Scanner::fail_expecting(std::string_view what) {
  const std::string_view found = peek();
  fail(at_, fmt::format("expected {}, but found {}", what, found.empty() ? "the end of the file" : in_quotes(found)));
}

void Scanner::warn(std::size_t offset, std::string_view message) {
  if (warnings_.size() < limits::kWarnings) {
    warnings_.push_back(fmt::format("{}: {}", source_.locate(offset), message));
  } else {
    ++unlisted_warnings_;
  }
}

std::vector<std::string> Scanner::take_warnings() {
  if (unlisted_warnings_ > 0) {
    warnings_.push_back(fmt::format("{}: and {} more warnings", source_.name, unlisted_warnings_));
  }
  unlisted_warnings_ = 0;
  return std::exchange(warnings_, {});
}

}  // namespace mocapd
