#include "timeline/foot_plan.hpp"

namespace mocapd {
namespace {

constexpr float kGive = 0.005F;      ///< Metres that a foot may sink, which lets it settle without a jolt.
constexpr float kOffGround = 0.01F;  ///< Metres of lift at which contact ends.

/// A foot near the ground must get where it is sent. One that is high up can fall short, to spare the knee a jolt.
float ease_from(float height_in_legs) {
  return LegGoal().ease_from - 0.15F * glm::smoothstep(0.2F, 0.5F, height_in_legs);
}

/// How far to raise a point that is at `height`.
float rise_to_floor(float height, float floor) {
  const float depth = floor - height;
  return depth > 0 ? depth * depth / (depth + kGive) : 0;
}

}  // namespace

Contacts FootPlan::apply(const Capture& rig, const SplitOffset& offset, SeamTime time, Pose& pose) const {
  const Skeleton& skeleton = rig.skeleton();
  const std::array<Leg, 2>& legs = rig.humanoid->legs;
  const SplineWeights weights(knots, time.seconds);

  Contacts lifted = 0;
  std::array<LegGoal, 2> goals;
  for (std::size_t side = 0; side < 2; ++side) {
    const Foot& foot = feet[side];
    const Transform captured = world_transform(skeleton, pose, legs[side].ankle);
    const Vec3 toe = captured * legs[side].toe + foot.shift.at(weights, time.after);
    Transform& goal = goals[side].ankle;
    goal.rotation = from_rotation_vector(foot.turn.at(weights, time.after)) * captured.rotation;
    goal.position = toe - goal.rotation * legs[side].toe;
    goal.position.y += std::max(rise_to_floor(toe.y, foot.toe_floor), rise_to_floor(goal.position.y, foot.ankle_floor));
    goals[side].ease_from = ease_from((goal.position.y - foot.ankle_floor) / legs[side].length);
    goals[side].least_flexion = weights.of(foot.least_flexion);
    if (weights.of(foot.lift) > kOffGround) lifted |= static_cast<Contacts>(1U << side);
  }

  offset.apply(time, pose);
  const JointIndex carrier = rig.carriers.front();
  const Quat above = world_transform(skeleton, pose, skeleton[carrier].parent).rotation;
  pose.positions[carrier] -= glm::conjugate(above) * (kUp * weights.of(dip));
  for (std::size_t side = 0; side < 2; ++side) reach(skeleton, legs[side], goals[side], pose);
  return lifted;
}

}  // namespace mocapd
