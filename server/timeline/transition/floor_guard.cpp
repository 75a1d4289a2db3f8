#include "timeline/transition/floor_guard.hpp"

#include <algorithm>

#include "motion/segment_shape.hpp"

namespace mocapd {
namespace {

constexpr double kGlitchSeconds = 0.05;  ///< Within this of a seam, a capture's height is not to be trusted.
constexpr double kLeadInSeconds = 0.2;   ///< A rush out of a calibration pose is over within this.
constexpr double kLandingSeconds = 0.3;
constexpr float kDeepestCrouch = 0.015F;  ///< That goes unresisted, as a share of the figure's reach: 3 cm.

/// Metres, for a leg of kStandardLeg. A wrist has a hand below it.
constexpr PropHeights kPropCushions = {0.07F, 0.07F, 0.16F, 0.16F, 0.15F};

PropHeights heights_of_props(const Rig& rig, const Pose& pose) {
  PropHeights heights{};
  std::ranges::transform(props_of(*rig.humanoid), heights.begin(),
                         [&](JointIndex joint) { return world_transform(rig.skeleton, pose, joint).position.y; });
  return heights;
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

Transform raised_to_floor(const Rig& rig, const Leg& leg, const FootHeights& floor, Transform ankle, const Pose& pose) {
  const float depth = deepest_under(floor, heights_of(rig.skeleton, leg, pose, ankle));
  ankle.position.y += rise_to_floor(-depth, 0, kFootGive * rig.size());
  return ankle;
}

std::array<JointIndex, PropHeights().size()> props_of(const Humanoid& body) {
  const JointIndex head = body.map(Part::Head);
  return {body.legs[0].lower, body.legs[1].lower, body.arms[0].end, body.arms[1].end,
          head != kNoJoint ? head : body.arms[0].upper};
}

bool has_low_prop(const Rig& rig, const Pose& pose) {
  constexpr float kLow = 0.3F;
  return std::ranges::min(heights_of_props(rig, pose)) < kLow * rig.size();
}

FloorGuard::Level::Level(float stands_at, float last, float first, Sides sides)
    : standing(stands_at),
      gap(last - first),
      sunk(sides == Sides::AfterOnly ? std::max(std::min(stands_at, first) - last, 0.0F) : 0) {}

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
  return pelvis_.at(time, strength).under(captured) - deepest_crouch_;
}

FootFloor FloorGuard::foot_floor(std::size_t side, SeamTime time, float strength) const {
  const auto& [ankle, ball, tip] = feet_[side];
  return {ankle.at(time, strength), ball.at(time, strength), tip.at(time, strength)};
}

PropFloors FloorGuard::prop_floors(SeamTime time, float strength) const {
  PropFloors floors;
  std::ranges::transform(props_, floors.begin(), [&](const Level& level) { return level.at(time, strength); });
  return floors;
}

}  // namespace mocapd
