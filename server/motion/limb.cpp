#include "motion/limb.hpp"

#include <algorithm>

namespace mocapd {

PosedLimb::PosedLimb(const Skeleton& skeleton, const Limb& limb, const Pose& pose)
    : limb_(limb),
      upper_(world_transform(skeleton, pose, limb.upper)),
      end_(relative_to(skeleton, pose, limb.lower, limb.end)),
      first_upper_(upper_.rotation) {
  const Transform above_hinge = relative_to(skeleton, pose, limb.upper, skeleton[limb.lower].parent);
  lower_ = above_hinge * pose[limb.lower];
  hinge_ = above_hinge.rotation * limb.hinge;
  first_lower_ = lower_.rotation;

  const Vec3 second_bone = lower_.rotation * end_.position;
  const Vec3 flat_first = across(lower_.position, hinge_);
  const Vec3 flat_second = across(second_bone, hinge_);
  const float product = std::sqrt(glm::dot(flat_first, flat_first) * glm::dot(flat_second, flat_second));
  const float cosine = glm::dot(flat_first, flat_second);
  flexion_ = std::atan2(glm::dot(glm::cross(flat_first, flat_second), hinge_), cosine);
  if (flexion_ < kFurthestBack) flexion_ += static_cast<float>(2 * kPi);
  swing_squared_ = 4 * product;
  straight_squared_ = glm::dot(lower_.position + second_bone, lower_.position + second_bone) + 2 * (product - cosine);
}

float PosedLimb::length_at(float flexion) const {
  const float sine = std::sin(flexion / 2);
  return std::sqrt(std::max(straight_squared_ - swing_squared_ * sine * sine, 0.0F));
}

float PosedLimb::flexion_at(float length) const {
  if (swing_squared_ < 1e-12F) return flexion_;
  const float sine = std::sqrt(std::clamp((straight_squared_ - length * length) / swing_squared_, 0.0F, 1.0F));
  return std::min(2 * std::asin(sine), kTightestFold);
}

Vec3 PosedLimb::pole() const { return upper_.rotation * direction_of(glm::cross(lower_ * end_.position, hinge_)); }

void PosedLimb::bend(float flexion) {
  lower_.rotation = glm::angleAxis(flexion - flexion_, hinge_) * lower_.rotation;
  flexion_ = flexion;
}

void PosedLimb::point_at(const Vec3& point) {
  upper_.rotation = swing(upper_.rotation * (lower_ * end_.position), point - root()) * upper_.rotation;
}

void PosedLimb::swivel(const Vec3& direction) {
  const Vec3 axis = direction_of(upper_.rotation * (lower_ * end_.position));
  if (axis != Vec3(0)) upper_.rotation = roll(axis, pole(), direction) * upper_.rotation;
}

void PosedLimb::put_back(const Quat& end_rotation, Pose& pose) const {
  // Each joint is turned from the right, in its own frame, so twist joints between them need no special case.
  const auto turn = [&](JointIndex joint, const Quat& from, const Quat& to) {
    pose.rotations[joint] = glm::normalize(pose.rotations[joint] * glm::conjugate(from) * to);
  };
  turn(limb_.upper, first_upper_, upper_.rotation);
  turn(limb_.lower, first_lower_, lower_.rotation);
  turn(limb_.end, upper_.rotation * lower_.rotation * end_.rotation, end_rotation);
}

void reach(const Skeleton& skeleton, const Limb& limb, const Transform& goal, Pose& pose) {
  PosedLimb posed(skeleton, limb, pose);
  posed.bend(posed.flexion_at(glm::distance(posed.root(), goal.position)));
  posed.point_at(goal.position);
  posed.put_back(goal.rotation, pose);
}

}  // namespace mocapd
