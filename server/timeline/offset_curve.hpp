#pragma once

#include <array>

#include "timeline/junction.hpp"

namespace mocapd {

/// Evenly spaced moments around a seam.
struct Knots {
  static constexpr std::size_t kMostHalf = 15;
  static constexpr std::size_t kLeastHalf = 3;

  /// This many at each end are zero, so that a curve ends with no velocity and no acceleration.
  static constexpr std::size_t kPinned = 2;

  /// One value for each knot, or for each span from a knot to the next.
  template <class Value>
  using Array = std::array<Value, 2 * kMostHalf + 1>;

  std::size_t seam = 0;  ///< The knot that is at the seam: the middle one, or 1 if nothing before it may change.
  std::size_t last = 0;
  double step = 0;  ///< Seconds.

  std::size_t count() const { return last + 1; }
  bool is_one_sided() const { return seam == 1; }

  /// The first that can be moved without a jolt where the curve starts.
  std::size_t first_free() const { return is_one_sided() ? seam + kPinned : kPinned; }

  /// The knot at the seam counts as before it.
  SeamTime time(std::size_t knot) const {
    return {(static_cast<double>(knot) - static_cast<double>(seam)) * step, knot > seam};
  }
};

/// A cubic B-spline's weights at one moment, which any number of curves on the same knots can share.
struct SplineWeights {
  SplineWeights(const Knots& knots, double seconds);

  /// The curve is 0 outside its knots.
  template <class Value>
  Value of(const Knots::Array<Value>& points) const {
    return points[index[0]] * weight[0] + points[index[1]] * weight[1] + points[index[2]] * weight[2] +
           points[index[3]] * weight[3];
  }

  std::array<std::size_t, 4> index{};
  std::array<float, 4> weight{};
};

/// What to add to a captured motion so that it crosses a seam smoothly. It is zero at both ends, and jumps by a Gap at
/// the seam, which cancels the capture's own jump.
struct OffsetCurve {
  /// The control points on each side. Each set runs one knot past the seam.
  std::array<Knots::Array<Vec3>, 2> sides{};

  Vec3 at(const SplineWeights& weights, bool after) const { return weights.of(sides[after ? 1 : 0]); }
  Vec3 at_knot(const Knots& knots, std::size_t knot) const { return sides[knot > knots.seam ? 1 : 0][knot]; }
};

/// What an offset should avoid, each against a weight of 1 on its squared acceleration.
struct CurveCosts {
  Knots::Array<float> moving{};  ///< For each span: on the squared velocity, in 1/s^2.
  Knots::Array<float> away{};    ///< For each knot: on the squared offset, in 1/s^4.
};

/// Raises `curve` to at least a smooth hill of `height` at `peak`, whose bends are about `acceleration`.
/// Near the ends of the knots, where every curve must vanish, the hill is cut down.
void raise_hill(const Knots& knots, std::size_t peak, float height, float acceleration, Knots::Array<float>& curve);

/// The offset of least cost.
OffsetCurve fit_offset(const Knots& knots, const Gap& gap, const CurveCosts& costs);

}  // namespace mocapd
