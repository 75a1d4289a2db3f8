#include "timeline/transition/offset_curve.hpp"

#include <algorithm>

#include "motion/banded_solver.hpp"

namespace mocapd {
namespace {

/// Normal equations in which each unknown meets only its two neighbours on each side.
struct BandedSystem {
  Knots::Array<float> diagonal{};
  Knots::Array<float> next{};  ///< Beside the diagonal. The band beyond that is all ones.
  Knots::Array<Vec3> right{};

  /// Solves for the unknowns from `first` to `last`, and leaves them in `right`.
  void solve(std::size_t first, std::size_t last) { solve_banded<float, Vec3>(diagonal, next, right, first, last); }
};

}  // namespace

SplineWeights::SplineWeights(const Knots& knots, SeamTime time) : after(time.after) {
  const std::size_t last = knots.last;
  const double position =
      std::clamp(time.seconds / knots.step + static_cast<double>(knots.seam), 0.0, static_cast<double>(last));
  const auto span = static_cast<std::size_t>(position);
  index = {std::max<std::size_t>(span, 1) - 1, span, std::min(span + 1, last), std::min(span + 2, last)};
  const auto t = static_cast<float>(position - static_cast<double>(span));
  const float s = 1 - t;
  constexpr float kSixth = 1.0F / 6;
  weight = {s * s * s * kSixth, (4 + t * t * (3 * t - 6)) * kSixth, (4 + s * s * (3 * s - 6)) * kSixth,
            t * t * t * kSixth};
}

void raise_hill(const Knots& knots, std::size_t peak, float height, float acceleration, Knots::Array<float>& curve) {
  if (height <= 0) return;
  const auto bend = static_cast<float>(acceleration * knots.step * knots.step);
  const float half_width = std::sqrt(8 * height / bend);
  for (std::size_t knot = knots.first_free(); knot + Knots::kPinned <= knots.last; ++knot) {
    const float hill =
        height *
        glm::smoothstep(0.0F, 1.0F, 1 - std::abs(static_cast<float>(knot) - static_cast<float>(peak)) / half_width);
    const auto from_end = static_cast<float>(std::min(knot + 1 - knots.first_free(), knots.last - knot - 1));
    curve[knot] = std::min(std::max(curve[knot], hill), bend * from_end * from_end);
  }
}

OffsetCurve fit_offset(const Knots& knots, const Gap& gap, const CurveCosts& costs) {
  // The unknowns are each knot's offset on its own side of the seam, the seam's own being the one before it.
  // A B-spline reproduces a line, so the two sides' control points differ by the gap's line and nothing else.
  const std::size_t seam = knots.seam;
  const std::size_t last = knots.last - Knots::kPinned;
  const auto square = static_cast<float>(knots.step * knots.step);
  const Vec3 size = gap.size;
  const Vec3 change = gap.rate * static_cast<float>(knots.step);

  BandedSystem system;
  for (std::size_t k = Knots::kPinned; k <= last; ++k) {
    system.diagonal[k] = 6 + (costs.moving[k - 1] + costs.moving[k] + costs.away[k] * square) * square;
    system.next[k] = -4 - costs.moving[k] * square;
  }
  // The terms that straddle the seam: two accelerations and one velocity.
  const float moving = costs.moving[seam] * square;
  system.right[seam - 1] = size + change;
  system.right[seam] = -2.0F * (size + change) - size * (1 + moving);
  system.right[seam + 1] = (size + change) + size * (2 + moving);
  system.right[seam + 2] = -size;
  for (std::size_t k = Knots::kPinned; k <= last; ++k) system.right[k] += costs.towards[k] * (square * square);
  if (knots.is_one_sided()) {
    // The knot after the seam is no unknown, since the curve before the seam has to stay zero.
    system.right[seam + 2] -= system.next[seam + 1] * (size + change);
    system.right[seam + 3] -= size + change;
    system.right[seam + 1] = size + change;
  }
  system.solve(knots.first_free(), last);

  OffsetCurve curve;
  auto& [before, after] = curve.sides;
  for (std::size_t k = Knots::kPinned; k <= last; ++k) (k <= seam ? before : after)[k] = system.right[k];
  before[seam + 1] = after[seam + 1] - (size + change);
  after[seam] = before[seam] + gap.size;
  after[seam - 1] = before[seam - 1] + (size - change);
  return curve;
}

Knots::Array<float> fit_curve(const Knots& knots, const Knots::Array<float>& wanted,
                              const Knots::Array<float>& weights) {
  CurveCosts costs;
  for (std::size_t knot = 0; knot < knots.count(); ++knot) costs.pull(knot, weights[knot], Vec3(wanted[knot]));
  const OffsetCurve fitted = fit_offset(knots, {}, costs);
  Knots::Array<float> curve{};
  for (std::size_t knot = 0; knot < knots.count(); ++knot) curve[knot] = fitted.at_knot(knots, knot).x;
  return curve;
}

}  // namespace mocapd
