#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "motion/skeleton.hpp"

namespace mocapd {

/// Takes a file's bytes, piece by piece.
using Sink = std::function<void(std::string_view)>;

/// A line of numbers as every reader takes them: with a point in any locale, and with no exponent.
class NumberLine {
 public:
  /// Lengths get enough decimals for about a ten-millionth of the skeleton's size.
  NumberLine(const Skeleton& skeleton, char separator);

  NumberLine& length(double value) { return number(value, length_decimals_); }
  NumberLine& lengths(const glm::dvec3& value) { return length(value.x).length(value.y).length(value.z); }
  NumberLine& degrees(double value) { return number(value, 5); }
  NumberLine& number(double value, int decimals);

  /// With the fewest digits that read back as the same float.
  NumberLine& exactly(float value);

  /// The numbers so far, without a line end. The line then starts again.
  std::string take();

 private:
  std::string text_;
  char separator_;
  int length_decimals_;
};

/// The seconds between frames, with enough digits to give the same rate when it is read.
std::string frame_time_text(double rate);

}  // namespace mocapd
