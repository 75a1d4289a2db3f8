#include "steering/gait/features.hpp"

#include "steering/gait/gait_clip.hpp"

namespace mocapd {
namespace {

// A difference of this much costs 1. They are fixed, and not fitted to each gait, so that a cost means the same in all.
// Lengths are metres, for a leg of kStandardLeg.
constexpr float kFootPlace = 0.13F;
constexpr float kFootVelocity = 0.9F;
constexpr float kHipVelocity = 0.6F;
constexpr float kHandHeight = 0.25F;
constexpr float kFuturePlace = 0.3F;
constexpr float kFutureFacing = 0.45F;
constexpr float kStepping = 0.15F;

constexpr std::size_t kFirstOfFuture = 17;

}  // namespace

Features pose_features(const Rig& rig, const Pose& pose, const Pose& before, Seconds step) {
  Features features{};
  std::size_t next = 0;
  const auto add = [&](const Vec3& value, float unit) {
    for (int axis = 0; axis < 3; ++axis) features[next++] = value[axis] / (unit * rig.size());
  };
  const auto place_of = [&](JointIndex joint) { return world_point(rig.skeleton, pose, {joint}); };
  const auto velocity_of = [&](JointIndex joint) {
    return (place_of(joint) - world_point(rig.skeleton, before, {joint})) / static_cast<float>(step.count());
  };

  // Heights are from the pelvis, since the floors of two takes may differ.
  const Vec3 hips = kUp * place_of(rig.pelvis).y;
  for (const Leg& leg : rig.humanoid->legs) {
    add(place_of(leg.end) - hips, kFootPlace);
    add(velocity_of(leg.end), kFootVelocity);
  }
  add(velocity_of(rig.pelvis), kHipVelocity);
  for (const Limb& arm : rig.humanoid->arms)
    features[next++] = (place_of(arm.end) - hips).y / (kHandHeight * rig.size());
  return features;
}

Features with_future(Features features, const std::function<Waypoint(Seconds)>& waypoint_after, double size) {
  std::size_t next = kFirstOfFuture;
  const auto add = [&](const GroundPoint& value, double unit) {
    for (int axis = 0; axis < 2; ++axis) features[next++] = static_cast<float>(value[axis] / unit);
  };
  const Waypoint now = waypoint_after(0_s);
  const Placement from_here = now.stance().inverse();
  for (const double third : {1, 2, 3}) {
    const Waypoint later = waypoint_after(1_s * (third / 3));
    add(from_here * later.position, kFuturePlace * size);
    add({std::sin(later.yaw - now.yaw), std::cos(later.yaw - now.yaw)}, kFutureFacing);
  }
  // However poor the best walking frame, a figure that has to move must not be matched with one that stands.
  const double effort = std::max(effort_of(waypoint_after(0.05_s), size), effort_of(waypoint_after(0.3_s), size));
  features[next] = static_cast<float>(glm::smoothstep(0.04, 0.2, effort) / kStepping);
  return features;
}

}  // namespace mocapd
