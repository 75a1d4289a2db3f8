#include "motion/curves.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace mocapd {

std::size_t find_curve(std::span<const Curve> curves, std::string_view name) {
  return static_cast<std::size_t>(std::ranges::find(curves, name, &Curve::name) - curves.begin());
}

std::size_t match_curve(std::span<const Curve> curves, std::string_view name) {
  if (const std::size_t exact = find_curve(curves, name); exact < curves.size()) return exact;
  const auto is_alike = [&](const Curve& curve) { return equal_ignoring_case(curve.name, name); };
  return static_cast<std::size_t>(std::ranges::find_if(curves, is_alike) - curves.begin());
}

std::vector<std::string> names_of(std::span<const Curve> curves) {
  std::vector<std::string> names;
  names.reserve(curves.size());
  for (const Curve& curve : curves) names.push_back(curve.name);
  return names;
}

CurveTransfer::CurveTransfer(std::span<const Curve> from, std::span<const Curve> to) {
  for (std::size_t target = 0; target < to.size(); ++target) {
    const std::size_t source = match_curve(from, to[target].name);
    // Where a rig has both "A" and "a", a clip's "a" moves only its namesake.
    if (source < from.size() && match_curve(to, from[source].name) == target) routes_.emplace_back(source, target);
  }
}

}  // namespace mocapd
