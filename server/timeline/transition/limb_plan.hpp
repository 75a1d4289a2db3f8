#pragma once

#include <span>

#include "timeline/transition/offset_curve.hpp"

namespace mocapd {

/// Between these two extensions a limb goes from folded tight to open. A folded limb's end is by its root, where a
/// small move of the goal, or a swivel about the line between them, would whirl it round.
inline constexpr std::array kOpenLimb = {0.15F, 0.45F};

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
};

/// Plans one limb from the poses at each knot.
class LimbPlanner {
 public:
  LimbPlanner(const Skeleton& skeleton, const Limb& limb, const Knots& knots, const KnotPoses& poses,
              const SeamPoses& around);

  /// Where the blend takes its end.
  Knots::Array<Vec3> blended_ends() const;

  /// The plan that takes its end along `goals`. With a `firmness` of 0 the limb will only point there, and with 1
  /// it will arrive. `braking` is that of FootPlan.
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
