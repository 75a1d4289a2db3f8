#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "motion/math.hpp"

namespace mocapd {

/// A unit quaternion as its three smallest components, as docs/stream.md defines it. Real-time safe.
inline std::array<std::uint16_t, 3> pack_rotation(const Quat& rotation) {
  constexpr float kZero = 16383;
  const std::array parts = {rotation.x, rotation.y, rotation.z, rotation.w};
  const auto largest = static_cast<std::size_t>(
      std::ranges::max_element(parts, {}, [](float part) { return std::abs(part); }) - parts.begin());
  const float scale = std::copysign(kZero * std::numbers::sqrt2_v<float>, parts[largest]);
  std::array<std::uint16_t, 3> words{};
  for (std::size_t n = 0; n < words.size(); ++n) {
    const float level = std::clamp(parts[n < largest ? n : n + 1] * scale + kZero, 0.0F, 2 * kZero);
    words[n] = static_cast<std::uint16_t>(static_cast<std::size_t>(std::lrint(level)) | (largest >> n & 1U) << 15U);
  }
  return words;
}

}  // namespace mocapd
