#include "motion/leg.hpp"

#include <algorithm>

namespace mocapd {
namespace {

constexpr float kTightestFold = -0.94F;  ///< The cosine of the knee's greatest bend, 160 degrees.

/// `joint` in the frame of `ancestor`.
Transform relative_to(const Skeleton& skeleton, const Pose& pose, JointIndex ancestor, JointIndex joint) {
  Transform relative = pose[joint];
  for (joint = skeleton[joint].parent; joint != ancestor; joint = skeleton[joint].parent) {
    relative = pose[joint] * relative;
  }
  return relative;
}

/// `wanted` up to `easy`, and beyond it a curve that never gets to `longest`.
float eased(float wanted, float easy, float longest) {
  const float excess = wanted - easy;
  const float room = std::max(longest - easy, 1e-6F);
  return excess <= 0 ? wanted : easy + excess * room / (excess + room);
}

/// A leg as it is posed, in the hip joint's frame. Angles are the cosine and sine of their halves, which saves every
/// trigonometric call.
struct LegShape {
  LegShape(const Skeleton& skeleton, const Leg& leg, const Pose& pose)
      : knee(relative_to(skeleton, pose, leg.hip, leg.knee)),
        ankle(relative_to(skeleton, pose, leg.knee, leg.ankle)),
        shin(knee.rotation * ankle.position) {
    const Vec3 flat_thigh = across(knee.position, leg.hinge);
    const Vec3 flat_shin = across(shin, leg.hinge);
    const float product = std::sqrt(glm::dot(flat_thigh, flat_thigh) * glm::dot(flat_shin, flat_shin));
    const glm::vec2 half(product + glm::dot(flat_thigh, flat_shin),
                         glm::dot(glm::cross(flat_thigh, flat_shin), leg.hinge));
    bend = glm::dot(half, half) > 1e-30F ? glm::normalize(half) : glm::vec2(0, 1);
    swing_squared = 4 * product;
    straight_squared = glm::dot(knee.position + shin, knee.position + shin) + swing_squared * bend.y * bend.y;
  }

  float length_at(float flexion) const {
    return std::sqrt(std::max(straight_squared - swing_squared * flexion * flexion, 0.0F));
  }

  Transform knee;
  Transform ankle;  ///< In the knee's frame.
  Vec3 shin;
  glm::vec2 bend{1, 0};
  float straight_squared = 0;  ///< Of the length from hip to ankle, with the knee straight.
  float swing_squared = 0;     ///< How much less that is with the knee folded flat.
};

glm::vec2 half_angle_of(float flexion) { return {std::sqrt(1 - flexion * flexion), flexion}; }

/// The turn about the hinge after which the leg is as long as `wanted`, or as near to it as is safe.
Quat knee_turn(const LegShape& shape, const Leg& leg, const LegGoal& goal, float wanted) {
  if (shape.swing_squared < 1e-12F) return kNoRotation;
  const float start = std::max(shape.bend.y, goal.least_flexion);
  const float longest = shape.length_at(0);
  const float length = eased(wanted, std::max(shape.length_at(start), goal.ease_from * longest), longest);
  const float tightest = std::min(std::max((1 - kTightestFold) / 2, start * start), 1.0F);
  float flexion =
      std::sqrt(std::clamp((shape.straight_squared - length * length) / shape.swing_squared, 0.0F, tightest));
  // A knee that the capture itself bends backwards comes forward by degrees, and does not flip at the first correction.
  if (start < 0) flexion = std::max(flexion - 2 * start * start / std::max(flexion, -start), start);

  const glm::vec2 to = half_angle_of(flexion);
  return {glm::dot(shape.bend, to), leg.hinge * (to.y * shape.bend.x - to.x * shape.bend.y)};
}

}  // namespace

float knee_flexion(const Skeleton& skeleton, const Leg& leg, const Pose& pose) {
  return LegShape(skeleton, leg, pose).bend.y;
}

void reach(const Skeleton& skeleton, const Leg& leg, const LegGoal& goal, Pose& pose) {
  const LegShape shape(skeleton, leg, pose);
  const Transform target = inverse(world_transform(skeleton, pose, leg.hip)) * goal.ankle;
  const Quat bend = knee_turn(shape, leg, goal, glm::length(target.position));
  const Quat lift = swing(shape.knee.position + bend * shape.shin, target.position);

  // Each joint is turned from the right, in its own frame, so twist joints between them need no special case.
  const Quat bent_knee = bend * shape.knee.rotation;
  pose.rotations[leg.hip] *= lift;
  pose.rotations[leg.knee] *= glm::conjugate(shape.knee.rotation) * bent_knee;
  pose.rotations[leg.ankle] *=
      glm::normalize(glm::conjugate(lift * bent_knee * shape.ankle.rotation) * target.rotation);
}

}  // namespace mocapd
