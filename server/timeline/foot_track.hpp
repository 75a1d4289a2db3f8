#pragma once

#include <functional>

#include "timeline/offset_curve.hpp"
#include "timeline/split_offset.hpp"

namespace mocapd {

/// The motion on both sides of a seam, before any blend.
struct SeamMotion {
  const Capture& rig;
  const Take& outgoing;
  const Take& incoming;
  std::function<void(SeamTime time, Pose& pose)> sample;
};

/// What the captures do with one foot around a seam. Lengths are metres.
struct FootTrack {
  Gap toe_gap;
  Gap turn_gap;
  Knots::Array<float> grip{};  ///< For each span: 1 where the toe is planted, down to 0 where it swings.
  Knots::Array<Vec3> toe{};
  Knots::Array<Vec3> toe_to_ankle{};
  Knots::Array<Vec3> hip_to_ankle{};  ///< From the blended hip to the captured ankle.
  Knots::Array<float> easy_reach{};   ///< How far the blended leg is already stretched.
  float toe_floor = 0;                ///< As low as the toe stands or goes.
  float ankle_floor = 0;
  Knots::Array<float> least_flexion{};  ///< See FootPlan::Foot.

  /// The firmer of the spans on either side.
  float grip_at(std::size_t knot) const { return std::max(grip[knot], grip[std::max<std::size_t>(knot, 1) - 1]); }
};

/// The left foot and the right. The rig must be a humanoid.
std::array<FootTrack, 2> track_feet(const SeamMotion& motion, const SeamPoses& around, const SplitOffset& offset,
                                    const Knots& knots);

}  // namespace mocapd
