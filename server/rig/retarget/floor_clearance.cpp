#include "rig/retarget/floor_clearance.hpp"

#include <algorithm>

#include "motion/segment_shape.hpp"

namespace mocapd {
namespace {

/// As a share of the leg's length. A sole may be this far into the floor, so that a flat foot is not fidgeted with.
constexpr float kSoleGive = 0.003F;

constexpr float kHighestShrug = 0.45F;  ///< As a share of the collar bone.

}  // namespace

Quat tilt_up(const Vec3& lever, float rise) {
  const float length = rise > 0 ? glm::length(lever) : 0;
  if (length < 1e-6F) return kNoRotation;
  const auto from_plumb = [&](float height) { return std::acos(std::clamp(-height / length, -1.0F, 1.0F)); };
  const float now = from_plumb(lever.y);
  const float angle = std::min({from_plumb(lever.y + rise) - now, 3 * now, kMostTilt});
  return from_rotation_vector(direction_of(glm::cross(lever, kUp)) * angle);
}

FloorClearance::FloorClearance(const Rig& rig) : skeleton_(rig.skeleton), body_(*rig.humanoid) {
  const std::vector<SegmentShape> shapes = segment_shapes(skeleton_);
  for (std::size_t side = 0; side < 2; ++side) {
    for (JointIndex joint = 0; joint < skeleton_.size(); ++joint) {
      if (skeleton_.descends_from(joint, body_.arms[side].end)) hands_[side].push_back({joint, shapes[joint].bone});
    }
  }
}

void FloorClearance::raise(JointIndex joint, const JointPoint& point, float height, Pose& pose) const {
  const Vec3 at = world_point(skeleton_, pose, point);
  const Transform pivot = world_transform(skeleton_, pose, joint);
  if (at.y >= height) return;
  pose.rotations[joint] *=
      glm::conjugate(pivot.rotation) * tilt_up(at - pivot.position, height - at.y) * pivot.rotation;
}

float FloorClearance::depth_of(const JointPoint& point, float height, const Pose& pose) const {
  return std::max(height - world_point(skeleton_, pose, point).y, 0.0F);
}

float FloorClearance::clear_feet(float floor, Pose& pose, Pose& scratch) const {
  float rise = 0;
  for (const Leg& leg : body_.legs) {
    const float sole = floor - kSoleGive * leg.length;
    // A heel that is in the floor is not mended by lifting the toes, so the figure will rise by that much anyway.
    const float heel_depth = depth_of({leg.end}, sole + std::max(leg.ankle_rise + leg.tip_drop, 0.0F) / 2, pose);
    raise(leg.end, {leg.end, leg.toe}, sole + leg.tip_drop - heel_depth, pose);
    raise(leg.tip.joint, leg.tip, sole - heel_depth, pose);
    rise = std::max(rise, heel_depth);
  }
  to_world(skeleton_, pose, scratch);
  return std::max(rise, depth_of_feet(floor, scratch));
}

float FloorClearance::depth_of_feet(float floor, const Pose& world) const {
  const float sole = floor - kSoleGive * body_.leg_length();
  float depth = 0;
  for (const Leg& leg : body_.legs) {
    depth = std::max(depth, sole - (world[leg.tip.joint] * leg.tip.offset).y);
    for (const auto& [joint, offset] : leg.sole) depth = std::max(depth, sole - (world[joint] * offset).y);
  }
  return depth;
}

void FloorClearance::clear_hands(float floor, Pose& pose) const {
  for (std::size_t side = 0; side < 2; ++side) {
    const Limb& arm = body_.arms[side];
    if (world_point(skeleton_, pose, {arm.end}).y > floor + arm.length) continue;
    shrug(side, depth_of_hand(side, floor, pose), pose);
    if (const float depth = depth_of_hand(side, floor, pose); depth > 0) {
      Transform wrist = world_transform(skeleton_, pose, arm.end);
      wrist.position.y += depth;
      reach(skeleton_, arm, wrist, pose);
    }
  }
}

float FloorClearance::depth_of_hand(std::size_t side, float floor, const Pose& pose) const {
  float depth = 0;
  for (const JointPoint& point : hands_[side]) depth = std::max(depth, depth_of(point, floor, pose));
  return depth;
}

void FloorClearance::shrug(std::size_t side, float rise, Pose& pose) const {
  const JointIndex collar = body_.map(Part::Shoulder, kSides[side]);
  const JointIndex upper = body_.arms[side].upper;
  if (collar == kNoJoint || rise <= 0) return;
  const Transform arm = world_transform(skeleton_, pose, upper);
  raise(collar, {upper}, arm.position.y + std::min(rise, kHighestShrug * skeleton_.chain_length(collar, upper)), pose);
  pose.rotations[upper] *= glm::conjugate(world_transform(skeleton_, pose, upper).rotation) * arm.rotation;
}

}  // namespace mocapd
