#include "timeline/transition/floor_guard.hpp"

#include <algorithm>

#include "motion/segment_shape.hpp"
#include "rig/retarget/floor_clearance.hpp"

namespace mocapd {
namespace {

constexpr double kGlitchSeconds = 0.05;  ///< Within this of a seam, a capture's height is not to be trusted.
constexpr double kLeadInSeconds = 0.2;   ///< A rush out of a calibration pose is over within this.
constexpr double kLandingSeconds = 0.3;
constexpr float kDeepestCrouch = 0.015F;  ///< That goes unresisted, as a share of the figure's reach: 3 cm.

// Metres, for a leg of kStandardLeg.
constexpr float kFootGive = 0.005F;  ///< That a foot may sink, which lets it settle without a jolt.
constexpr float kLastGive = 0.003F;  ///< That it may sink beyond that, before the whole figure rises.
constexpr float kPropGive = 0.03F;
constexpr PropHeights kPropCushions = {0.07F, 0.07F, 0.16F, 0.16F, 0.15F};  ///< A wrist has a hand below it.

PropHeights heights_of_props(const Rig& rig, const Pose& pose) {
  const Humanoid& body = *rig.humanoid;
  const JointIndex head = body.map(Part::Head);
  const auto height = [&](JointIndex joint) { return world_transform(rig.skeleton, pose, joint).position.y; };
  return {height(body.legs[0].lower), height(body.legs[1].lower), height(body.arms[0].end), height(body.arms[1].end),
          height(head != kNoJoint ? head : body.arms[0].upper)};
}

float deepest_under(const FootHeights& floor, const FootHeights& heights) {
  const FootHeights depths = floor - heights;
  return std::max({depths.x, depths.y, depths.z});
}

}  // namespace

FootHeights heights_of(const Skeleton& skeleton, const Leg& leg, const Pose& pose, const Transform& ankle) {
  const Vec3 tip = relative_to(skeleton, pose, leg.end, leg.tip.joint) * leg.tip.offset;
  return {ankle.position.y, (ankle * leg.toe).y, (ankle * tip).y};
}

Transform tilted_off_floor(const Rig& rig, const Leg& leg, const FootHeights& floor, float grip, Transform ankle,
                           Pose& pose) {
  const float give = kFootGive * rig.size();
  const float looseness = std::max(1 - 2 * grip, 0.0F);
  const Vec3 ball = ankle * leg.toe;
  ankle.rotation = tilt_up(ball - ankle.position, looseness * rise_to_floor(ball.y, floor.y, give)) * ankle.rotation;

  const Transform toes = ankle * relative_to(rig.skeleton, pose, leg.end, leg.tip.joint);
  const Vec3 tip = toes * leg.tip.offset;
  const Quat tilt = tilt_up(tip - toes.position, rise_to_floor(tip.y, floor.z, give));
  if (leg.tip.joint == leg.end) {
    ankle.rotation = tilt * ankle.rotation;
  } else {
    pose.rotations[leg.tip.joint] *= glm::conjugate(toes.rotation) * tilt * toes.rotation;
  }
  return ankle;
}

Transform raised_to_floor(const Rig& rig, const Leg& leg, const FootHeights& floor, Transform ankle, const Pose& pose) {
  const float depth = deepest_under(floor, heights_of(rig.skeleton, leg, pose, ankle));
  ankle.position.y += rise_to_floor(-depth, 0, kFootGive * rig.size());
  return ankle;
}

float rise_for_feet(const Rig& rig, const std::array<FootHeights, 2>& floors, const Pose& pose) {
  float depth = 0;
  for (std::size_t side = 0; side < 2; ++side) {
    const Leg& leg = rig.humanoid->legs[side];
    const Transform ankle = world_transform(rig.skeleton, pose, leg.end);
    depth = std::max(depth, deepest_under(floors[side], heights_of(rig.skeleton, leg, pose, ankle)));
  }
  return rise_to_floor(-depth, -kFootGive * rig.size(), kLastGive * rig.size());
}

float rise_for_props(const Rig& rig, const PropHeights& floors, const Pose& pose) {
  const PropHeights heights = heights_of_props(rig, pose);
  float rise = 0;
  for (std::size_t prop = 0; prop < heights.size(); ++prop) {
    rise = std::max(rise, rise_to_floor(heights[prop], floors[prop], kPropGive * rig.size()));
  }
  return rise;
}

bool has_low_prop(const Rig& rig, const Pose& pose) {
  constexpr float kLow = 0.3F;
  return std::ranges::min(heights_of_props(rig, pose)) < kLow * rig.size();
}

FloorGuard::Level::Level(float stands_at, float last, float first, Sides sides)
    : standing(stands_at),
      gap(last - first),
      sunk(sides == Sides::AfterOnly ? std::max(std::min(stands_at, first) - last, 0.0F) : 0) {}

float FloorGuard::Level::at(float captured, SeamTime time, float strength) const {
  return std::min(standing, captured + std::max(time.after ? gap : -gap, 0.0F) * strength) - sunk * strength;
}

FloorGuard::FloorGuard(const SeamMotion& motion, const SeamPoses& around, Sides sides) {
  const Rig& rig = motion.rig;
  const Skeleton& skeleton = rig.skeleton;
  const auto pelvis = [&](const Pose& pose) { return world_transform(skeleton, pose, rig.pelvis).position.y; };
  const auto pelvis_by = [&](double seconds) {
    const float after = pelvis(motion.pose_at(SeamTime::after_by(seconds)));
    return std::min(after, pelvis(sides == Sides::Both ? motion.pose_at(SeamTime::before_by(seconds)) : around.last()));
  };
  // A figure that is falling towards a landing must not be caught on the way.
  pelvis_ = Level(std::min(pelvis_by(kGlitchSeconds), pelvis_by(kLandingSeconds)), pelvis(around.last()),
                  pelvis(around.first()), sides);
  deepest_crouch_ = kDeepestCrouch * longest_reach(skeleton);

  if (!rig.humanoid) return;
  const PropHeights last_props = heights_of_props(rig, around.last());
  const PropHeights first_props = heights_of_props(rig, around.first());
  for (std::size_t prop = 0; prop < props_.size(); ++prop) {
    props_[prop] = Level(kPropCushions[prop] * rig.size(), last_props[prop], first_props[prop], sides);
  }

  const Pose well_before = sides == Sides::Both ? motion.pose_at(SeamTime::before_by(kLeadInSeconds)) : Pose(0);
  const Pose well_after = motion.pose_at(SeamTime::after_by(kLeadInSeconds));
  for (std::size_t side = 0; side < 2; ++side) {
    const Leg& leg = rig.humanoid->legs[side];
    const auto heights = [&](const Pose& pose) {
      return heights_of(skeleton, leg, pose, world_transform(skeleton, pose, leg.end));
    };
    const float ball = std::min(motion.outgoing.toe_heights[side], motion.incoming.toe_heights[side]);
    const FootHeights last = heights(around.last());
    const FootHeights first = heights(around.first());

    // A foot that a capture keeps under the floor for longer than a glitch lasts may be blended down to there.
    FootHeights standing(ball + leg.ankle_rise, ball, std::min(ball - leg.tip_drop, 0.0F));
    standing = glm::min(standing, glm::max(first, heights(well_after)));
    if (sides == Sides::Both) standing = glm::min(standing, glm::max(last, heights(well_before)));
    for (int point = 0; point < 3; ++point) {
      feet_[side][static_cast<std::size_t>(point)] = Level(standing[point], last[point], first[point], sides);
    }
  }
}

float FloorGuard::pelvis_floor(float captured, SeamTime time, float strength) const {
  return pelvis_.at(captured, time, strength) - deepest_crouch_;
}

FootHeights FloorGuard::foot_floor(std::size_t side, const FootHeights& captured, SeamTime time, float strength) const {
  const auto& [ankle, ball, tip] = feet_[side];
  return {ankle.at(captured.x, time, strength), ball.at(captured.y, time, strength),
          tip.at(captured.z, time, strength)};
}

PropHeights FloorGuard::prop_floors(const Rig& rig, const Pose& captured, SeamTime time, float strength) const {
  PropHeights floors = heights_of_props(rig, captured);
  for (std::size_t prop = 0; prop < floors.size(); ++prop) floors[prop] = props_[prop].at(floors[prop], time, strength);
  return floors;
}

}  // namespace mocapd
