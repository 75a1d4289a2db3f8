#include "timeline/transition/curve_gaps.hpp"

#include <algorithm>

namespace mocapd {

CurveGaps::CurveGaps(std::span<const float> outgoing, std::span<const float> incoming) {
  for (std::size_t curve = 0; curve < outgoing.size(); ++curve) {
    const float last = outgoing[curve];
    const float first = incoming[curve];
    if (last == first) continue;
    gaps_.push_back({curve, last - first, std::min({0.0F, last, first}), std::max({1.0F, last, first})});
  }
}

void CurveGaps::add(float share, std::span<float> curves) const {
  for (const CurveGap& gap : gaps_) {
    float& value = curves[gap.curve];
    value = std::clamp(value + gap.size * share, std::min(gap.least, value), std::max(gap.most, value));
  }
}

}  // namespace mocapd
