#include "support/wall_time.hpp"

#include <cmath>
#include <cstdlib>
#include <ctime>

#include <fmt/chrono.h>

#include "support/text.hpp"

namespace mocapd {

std::optional<std::chrono::nanoseconds> parse_wall_time(const std::string& text) {
  std::tm time{};
  // RFC 3339 allows a space for the T, and `date --rfc-3339` writes one.
  const char* rest = ::strptime(text.c_str(), "%Y-%m-%d", &time);
  if (rest == nullptr || (*rest != 'T' && *rest != ' ')) return std::nullopt;
  rest = ::strptime(rest + 1, "%H:%M:%S", &time);
  if (rest == nullptr || time.tm_year < 70 || time.tm_year >= 300) return std::nullopt;
  std::chrono::nanoseconds fraction(0);
  if (*rest == '.') {
    for (std::chrono::nanoseconds digit(100'000'000); is_digit(*++rest); digit /= 10) fraction += (*rest - '0') * digit;
  }
  std::tm zone{};
  rest = ::strptime(rest, "%z", &zone);
  const int day = time.tm_mday;
  const std::chrono::seconds seconds(::timegm(&time) - zone.tm_gmtoff);
  if (rest == nullptr || *rest != '\0' || time.tm_mday != day || seconds.count() < 0) return std::nullopt;
  return seconds + fraction;
}

std::string time_for_a_name() { return fmt::format("{:%Y%m%d-%H%M%S}", fmt::gmtime(std::time(nullptr))); }

}  // namespace mocapd
