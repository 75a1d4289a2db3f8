#include "formats/text/text_output.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "motion/segment_shape.hpp"

namespace mocapd {
namespace {

void append_decimal(std::string& text, double value, int decimals) {
  std::array<char, 400> digits;  // Enough for the largest double.
  const char* end =
      std::to_chars(digits.data(), digits.data() + digits.size(), value, std::chars_format::fixed, decimals).ptr;
  std::string_view number(digits.data(), end);
  while (decimals > 0 && number.ends_with('0')) number.remove_suffix(1);
  if (number.ends_with('.')) number.remove_suffix(1);
  text += number == "-0" ? "0" : number;
}

int decimals_for(const Skeleton& skeleton) {
  const float size = longest_reach(skeleton);
  return size > 0 ? std::clamp(7 - static_cast<int>(std::floor(std::log10(size))), 1, 15) : 6;
}

}  // namespace

NumberLine::NumberLine(const Skeleton& skeleton, char separator)
    : separator_(separator), length_decimals_(decimals_for(skeleton)) {}

NumberLine& NumberLine::number(double value, int decimals) {
  if (!text_.empty()) text_ += separator_;
  append_decimal(text_, value, decimals);
  return *this;
}

NumberLine& NumberLine::exactly(float value) {
  if (!text_.empty()) text_ += separator_;
  std::array<char, 64> digits;
  text_.append(digits.data(),
               std::to_chars(digits.data(), digits.data() + digits.size(), value, std::chars_format::fixed).ptr);
  return *this;
}

std::string NumberLine::take() {
  std::string line = text_;
  text_.clear();
  return line;
}

std::string frame_time_text(double rate) {
  std::string text;
  append_decimal(text, 1 / rate, 10 + std::max(static_cast<int>(std::log10(rate)), 0));
  return text;
}

}  // namespace mocapd
