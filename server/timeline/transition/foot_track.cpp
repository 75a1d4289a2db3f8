#include "timeline/transition/foot_track.hpp"

#include <algorithm>

namespace mocapd {
namespace {

// For a leg of kStandardLeg. Grip fades between the two values of each pair.
constexpr std::array kGripSpeed = {0.35F, 0.6F};    ///< Metres a second, along the ground.
constexpr std::array kGripHeight = {0.06F, 0.12F};  ///< Metres above where the toe stands.

/// A toe that is high and all but still is on a stair or a rung.
constexpr float kPerchedSpeed = 0.08F;

/// A foot that is blended to these heights over its floor is set free, as is one this far below a perch.
constexpr std::array kFreeHeight = {0.2F, 0.5F};
constexpr std::array kFreeDepth = {0.3F, 0.6F};
constexpr std::array kNearHip = {0.2F, 0.4F};  ///< As shares of the leg.
constexpr std::array kLowHip = {0.4F, 0.6F};

// A foot that has to stop is braked by a share of its speed over kBrakingSpeed, in metres a second.
constexpr float kBrakingSpeed = 1.9F;
constexpr float kBrakingShare = 0.6F;
constexpr float kMostBraking = 1.5F;

float fade(float value, const std::array<float, 2>& range) {
  const float left = std::clamp((range[1] - value) / (range[1] - range[0]), 0.0F, 1.0F);
  return left * left * left;
}

float grip_between(const Vec3& from, const Vec3& to, float standing, float seconds, float size) {
  if (glm::distance(from, to) < kPerchedSpeed * size * seconds) return 1;
  return fade(glm::length(across(to - from, kUp)) / (seconds * size), kGripSpeed) *
         fade((std::min(from.y, to.y) - standing) / size, kGripHeight);
}

float freedom_of(float blended, float captured, float standing, bool is_perched, float size) {
  const float above = (blended - (is_perched ? captured : standing)) / size;
  return std::max(glm::smoothstep(kFreeHeight[0], kFreeHeight[1], above),
                  glm::smoothstep(kFreeDepth[0], kFreeDepth[1], is_perched ? -above : 0));
}

/// In floor work, a foot's way across the gap may pass close by its hip, where the leg would whirl round to follow.
float freedom_near_hip(const Vec3& hip, const Vec3& ankle, const Vec3& gap, float leg_length) {
  const float nearest = distance_to_segment(hip, ankle, ankle + gap);
  return (1 - glm::smoothstep(kNearHip[0], kNearHip[1], nearest / leg_length)) *
         (1 - glm::smoothstep(kLowHip[0], kLowHip[1], hip.y / leg_length));
}

Vec3 braking_for(const Vec3& gap_in_velocity, float size) {
  const Vec3 level = across(gap_in_velocity, kUp);
  const float excess = glm::length(level) / size - kBrakingSpeed;
  return direction_of(level) * (std::clamp(excess * kBrakingShare, 0.0F, kMostBraking) * size);
}

}  // namespace

FootTrack track_foot(const SeamMotion& motion, const SeamPoses& around, const Knots& knots, const KnotPoses& poses,
                     std::size_t side) {
  const Skeleton& skeleton = motion.rig.skeleton;
  const Leg& leg = motion.rig.humanoid->legs[side];
  const float size = leg.length / kStandardLeg;
  const auto ankle_in = [&](const Pose& pose) { return world_transform(skeleton, pose, leg.end); };
  const auto pelvis_in = [&](const Pose& pose) { return world_transform(skeleton, pose, motion.rig.pelvis).position; };
  const auto standing_at = [&](std::size_t knot) {
    return (knot > knots.seam ? motion.incoming : motion.outgoing).toe_heights[side];
  };

  FootTrack track;
  track.toe_floor = std::min(motion.outgoing.toe_heights[side], motion.incoming.toe_heights[side]);
  track.ankle_floor = track.toe_floor + leg.ankle_rise;
  track.toe_gap = around.position_gap([&](const Pose& pose) { return ankle_in(pose) * leg.toe; });
  track.turn_gap = around.rotation_gap([&](const Pose& pose) { return ankle_in(pose).rotation; });

  for (std::size_t knot = 0; knot < knots.count(); ++knot) {
    const Transform ankle = ankle_in(poses.captured[knot]);
    const Transform blended = ankle_in(poses.blended[knot]);
    const Vec3 hip = world_transform(skeleton, poses.blended[knot], leg.upper).position;
    const Vec3 toe = track.toe[knot] = ankle * leg.toe;
    track.toe_to_ankle[knot] = ankle.position - toe;
    track.hip_to_ankle[knot] = ankle.position - hip;
    track.carried[knot] = blended * leg.toe - toe;
    track.easy_reach[knot] = glm::distance(hip, blended.position);
    track.crouch[knot] = pelvis_in(poses.captured[knot]).y - pelvis_in(poses.blended[knot]).y;
    track.toe_floor = std::min(track.toe_floor, toe.y);
    track.ankle_floor = std::min(track.ankle_floor, ankle.position.y);
    if (knot == 0) continue;
    const Vec3 from = track.toe[knot - 1] - (knot - 1 == knots.seam ? track.toe_gap.size : Vec3(0));
    track.grip[knot - 1] = grip_between(from, toe, standing_at(knot), static_cast<float>(knots.step), size);
  }

  for (std::size_t knot = 0; knot < knots.count(); ++knot) {
    const float toe = track.toe[knot].y;
    const float freedom =
        freedom_of(toe + track.carried[knot].y, toe, standing_at(knot), track.grip_at(knot) == 1, size);
    const Vec3 gap = knot > knots.seam ? track.toe_gap.size : -track.toe_gap.size;
    const Vec3 ankle = track.toe[knot] + track.toe_to_ankle[knot];
    track.freedom[knot] = std::max(freedom, freedom_near_hip(ankle - track.hip_to_ankle[knot], ankle, gap, leg.length));
  }
  track.freedom = smoothed(knots, smoothed(knots, track.freedom));
  for (std::size_t span = 0; span < knots.last; ++span) {
    track.grip[span] *= 1 - std::max(track.freedom[span], track.freedom[span + 1]);
  }
  if (knots.is_one_sided()) {
    track.braking = braking_for(track.toe_gap.rate, size) * track.grip_at(knots.seam + 1);
    track.toe_gap.rate -= track.braking;
  }
  return track;
}

}  // namespace mocapd
