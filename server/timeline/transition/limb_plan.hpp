#pragma once

#include <span>

#include "timeline/transition/offset_curve.hpp"

namespace mocapd {

/// How an arm or a leg crosses a seam.
///
/// An offset on each joint alone is not enough. A straight limb's twist is noisy in a capture, which does not show
/// until the offset bends that limb, and a knee that is solved afresh on each tick snaps as it straightens. So the
/// direction of the limb, the side to which it bends and how far it bends each follow a smooth curve.
struct LimbPlan {
  OffsetCurve shift;                 ///< Added to the captured end. It follows the blend, without its noise.
  Knots::Array<float> bend{};        ///< Added to the blended flexion.
  Knots::Array<Vec3> pole{};         ///< In the world. See PosedLimb::pole.
  Knots::Array<float> pole_share{};  ///< How much that counts against the blended limb's own.

  /// Poses a blended limb for `goal`. With a `firmness` of 0 it only points there; with 1 it arrives, and the more
  /// exactly the greater its `grip`. Real-time safe.
  void pose(PosedLimb& limb, const SplineWeights& weights, const Vec3& goal, float firmness, float grip) const;
};

/// Plans one limb from the poses at each knot.
class LimbPlanner {
 public:
  LimbPlanner(const Skeleton& skeleton, const Limb& limb, const Knots& knots, const KnotPoses& poses,
              const SeamPoses& around);

  /// Where the blend takes its end.
  Knots::Array<Vec3> blended_ends() const;

  /// The plan that takes its end along `goals`. `firmness` is what LimbPlan::pose will be given, and
  /// `braking` is that of FootPlan.
  LimbPlan plan(const Knots::Array<Vec3>& goals, const Knots::Array<float>& firmness, const Vec3& braking) const;

 private:
  Knots::Array<float> fit_bend(const Knots::Array<Vec3>& goals, const Knots::Array<float>& firmness) const;
  void fit_pole(const Knots::Array<Vec3>& goals, LimbPlan& plan) const;

  const Knots& knots_;
  std::vector<PosedLimb> blended_;  ///< At each knot.
  Knots::Array<Vec3> captured_end_{};
  Knots::Array<float> captured_flexion_{};
  Knots::Array<float> least_flexion_{};  ///< The range that a blend may bend it in.
  Knots::Array<float> most_flexion_{};
  Gap end_gap_;
};

}  // namespace mocapd
