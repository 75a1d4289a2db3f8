#pragma once

#include "timeline/seam/junction.hpp"

namespace mocapd {

inline constexpr Seconds kLongestSeamChoice = 0.5_s;

struct SeamTiming {
  Seconds seconds{};  ///< On each side.
  Seconds lead{};     ///< See Junction::lead.
};

/// For a seam whose playlist leaves it open. Lively motion hides a quick blend, and a long one would swing it wide;
/// calm motion needs a gentler one. Where a capture has a glitch at the cut, the two meet a moment early.
SeamTiming choose_timing(const Junction& junction);

}  // namespace mocapd
