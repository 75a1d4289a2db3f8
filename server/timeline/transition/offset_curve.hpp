#pragma once

#include <array>
#include <vector>

#include "timeline/transition/seam_poses.hpp"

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

/// The motion at each knot, as local poses: as it was captured, and with the offset of the body's blend.
struct KnotPoses {
  std::vector<Pose> captured;
  std::vector<Pose> blended;
};

/// Each value mixed with its two neighbours.
template <class Value>
Knots::Array<Value> smoothed(const Knots& knots, const Knots::Array<Value>& values) {
  Knots::Array<Value> smooth = values;
  for (std::size_t k = 1; k < knots.last; ++k) smooth[k] = (values[k - 1] + 2.0F * values[k] + values[k + 1]) / 4.0F;
  return smooth;
}

/// A cubic B-spline's weights at one moment, which any number of curves on the same knots can share.
struct SplineWeights {
  SplineWeights(const Knots& knots, SeamTime time);

  /// The curve is 0 outside its knots.
  template <class Value>
  Value of(const Knots::Array<Value>& points) const {
    return points[index[0]] * weight[0] + points[index[1]] * weight[1] + points[index[2]] * weight[2] +
           points[index[3]] * weight[3];
  }

  std::array<std::size_t, 4> index{};
  std::array<float, 4> weight{};
  bool after = false;
};

/// What to add to a captured motion so that it crosses a seam smoothly. It is zero at both ends, and jumps by a Gap at
/// the seam, which cancels the capture's own jump.
struct OffsetCurve {
  /// The control points on each side. Each set runs one knot past the seam.
  std::array<Knots::Array<Vec3>, 2> sides{};

  Vec3 at(const SplineWeights& weights) const { return weights.of(sides[weights.after ? 1 : 0]); }
  Vec3 at_knot(const Knots& knots, std::size_t knot) const { return sides[knot > knots.seam ? 1 : 0][knot]; }
};

/// What an offset should avoid, each against a weight of 1 on its squared acceleration.
struct CurveCosts {
  Knots::Array<float> moving{};  ///< For each span: on the squared velocity, in 1/s^2.
  Knots::Array<float> away{};    ///< For each knot: the sum of the weights that pull at it, in 1/s^4.
  Knots::Array<Vec3> towards{};  ///< For each knot: the sum of where they pull it, each times its weight.

  /// Adds a cost on the squared distance from `offset`, which is on the knot's own side of the seam.
  void pull(std::size_t knot, float weight, const Vec3& offset) {
    away[knot] += weight;
    towards[knot] += weight * offset;
  }

  /// Adds a cost on the squared offset. At the seam, the two sides share the gap.
  void pull_to_capture(const Knots& knots, std::size_t knot, float weight, const Gap& gap) {
    pull(knot, weight, knot == knots.seam ? -gap.size / 2.0F : Vec3(0));
  }
};

/// Raises `curve` to at least a smooth hill of `height` at `peak`, whose bends are about `acceleration`.
/// Near the ends of the knots, where every curve must vanish, the hill is cut down.
void raise_hill(const Knots& knots, std::size_t peak, float height, float acceleration, Knots::Array<float>& curve);

/// The offset of least cost.
OffsetCurve fit_offset(const Knots& knots, const Gap& gap, const CurveCosts& costs);

/// A curve with no jump that is zero at both ends, and keeps to `wanted` as firmly as each weight says, in 1/s^4.
Knots::Array<float> fit_curve(const Knots& knots, const Knots::Array<float>& wanted,
                              const Knots::Array<float>& weights);

}  // namespace mocapd
