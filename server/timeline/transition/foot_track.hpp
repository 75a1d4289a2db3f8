#pragma once

#include "timeline/transition/offset_curve.hpp"

namespace mocapd {

/// What the captures, and the blend of the body alone, do with one foot around a seam. Lengths are metres.
struct FootTrack {
  Gap toe_gap;
  Gap turn_gap;
  Vec3 braking{0};             ///< See FootPlan. It has been taken out of `toe_gap`.
  Knots::Array<float> grip{};  ///< For each span: 1 where the toe is planted, down to 0 where it swings.
  Knots::Array<Vec3> toe{};
  Knots::Array<Vec3> toe_to_ankle{};
  Knots::Array<Vec3> hip_to_ankle{};  ///< From the blended hip to the captured ankle.
  Knots::Array<Vec3> carried{};       ///< From the captured toe to the blended one.
  Knots::Array<float> freedom{};      ///< See FootPlan.
  Knots::Array<float> easy_reach{};   ///< How far the blended leg is already stretched.
  Knots::Array<float> crouch{};       ///< How much lower the blended pelvis already is than the captured one.
  float toe_floor = 0;                ///< As low as the toe stands or goes.
  float ankle_floor = 0;

  /// The firmer of the spans on either side.
  float grip_at(std::size_t knot) const { return std::max(grip[knot], grip[std::max<std::size_t>(knot, 1) - 1]); }
};

/// Side 0 is the left. The rig must be a humanoid.
FootTrack track_foot(const SeamMotion& motion, const SeamPoses& around, const Knots& knots, const KnotPoses& poses,
                     std::size_t side);

}  // namespace mocapd
