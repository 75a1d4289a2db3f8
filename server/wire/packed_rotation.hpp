#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "motion/kernels.hpp"

namespace mocapd {

/// The inverse of kernels::pack_rotations. Words that it did not make may give a quaternion that is longer than 1.
inline Quat unpack_rotation(const std::array<std::uint16_t, 3>& words) {
  const std::size_t largest = (words[0] >> 15U) + 2U * (words[1] >> 15U);
  std::array<float, 4> parts{};
  float left_over = 1;
  for (std::size_t n = 0; n < words.size(); ++n) {
    const float part = (static_cast<float>(words[n] & 0x7FFFU) - kernels::kPackedZero) /
                       (kernels::kPackedZero * std::numbers::sqrt2_v<float>);
    parts[n < largest ? n : n + 1] = part;
    left_over -= part * part;
  }
  parts[largest] = std::sqrt(std::max(left_over, 0.0F));
  return {parts[3], parts[0], parts[1], parts[2]};
}

}  // namespace mocapd
