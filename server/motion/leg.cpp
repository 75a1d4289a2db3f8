#include "motion/leg.hpp"

#include <algorithm>

namespace mocapd {
namespace {

constexpr float kEaseFrom = 0.975F;      ///< Of full reach. Nearer than this the knee's speed has no bound.
constexpr float kTightestFold = -0.94F;  ///< The cosine of the knee's greatest bend, 160 degrees.

/// `joint` in the frame of `ancestor`.
Transform relative_to(const Skeleton& skeleton, const Pose& pose, JointIndex ancestor, JointIndex joint) {
  if (joint == ancestor) return {};
  Transform relative = pose[joint];
  for (joint = skeleton[joint].parent; joint != ancestor; joint = skeleton[joint].parent)
    relative = pose[joint] * relative;
  return relative;
}

/// `wanted` up to `easy`, and beyond it a curve that never gets to `longest`.
float eased(float wanted, float easy, float longest) {
  const float excess = wanted - easy;
  const float room = std::max(longest - easy, 1e-6F);
  return excess <= 0 ? wanted : easy + excess * room / (excess + room);
}

/// The turn about `hinge` after which `thigh` plus `shin` is as long as `wanted`, or as near to it as is safe.
Quat knee_bend(const Vec3& thigh, const Vec3& shin, const Vec3& hinge, float wanted) {
  const Vec3 flat_thigh = across(thigh, hinge);
  const Vec3 flat_shin = across(shin, hinge);
  const float product = std::sqrt(glm::dot(flat_thigh, flat_thigh) * glm::dot(flat_shin, flat_shin));
  if (product < 1e-12F) return kNoRotation;

  // The squared length is `fixed` + 2 `product` cos(bend).
  const float now = glm::dot(thigh + shin, thigh + shin);
  const float cosine_now = std::clamp(glm::dot(flat_thigh, flat_shin) / product, -1.0F, 1.0F);
  const float fixed = now - 2 * product * cosine_now;
  const float longest = std::sqrt(fixed + 2 * product);
  const float length = eased(wanted, std::max(std::sqrt(now), kEaseFrom * longest), longest);
  const float cosine = std::clamp((length * length - fixed) / (2 * product), std::min(kTightestFold, cosine_now), 1.0F);

  const auto half_angle = [](float c) { return glm::sqrt(glm::vec2(1 + c, 1 - c) / 2.0F); };  // Cosine and sine.
  const glm::vec2 from = half_angle(cosine_now);
  const glm::vec2 to = half_angle(cosine);
  return {glm::dot(from, to), hinge * (to.y * from.x - to.x * from.y)};
}

}  // namespace

void reach(const Skeleton& skeleton, const Leg& leg, const Transform& goal, Pose& pose) {
  // All of this is in the hip joint's frame.
  const Transform target = inverse(world_transform(skeleton, pose, leg.hip)) * goal;
  const Transform above_knee = relative_to(skeleton, pose, leg.hip, skeleton[leg.knee].parent);
  const Transform below_knee = relative_to(skeleton, pose, leg.knee, skeleton[leg.ankle].parent);
  const Transform knee = above_knee * pose[leg.knee];
  const Vec3 shin = knee.rotation * (below_knee * pose.positions[leg.ankle]);

  const Quat bend = knee_bend(knee.position, shin, leg.hinge, glm::length(target.position));
  const Quat lift = swing(knee.position + bend * shin, target.position);
  const Quat bent_knee = bend * knee.rotation;
  pose.rotations[leg.hip] *= lift;
  pose.rotations[leg.knee] = glm::conjugate(above_knee.rotation) * bent_knee;
  pose.rotations[leg.ankle] = glm::normalize(glm::conjugate(lift * bent_knee * below_knee.rotation) * target.rotation);
}

}  // namespace mocapd
