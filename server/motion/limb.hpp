#pragma once

#include "motion/pose.hpp"

namespace mocapd {

/// A leg or an arm: two bones with a hinge between them. Twist joints may lie between its joints.
struct Limb {
  JointIndex upper = kNoJoint;  ///< The hip or the shoulder.
  JointIndex lower = kNoJoint;  ///< The knee or the elbow.
  JointIndex end = kNoJoint;    ///< The ankle or the wrist.
  Vec3 hinge{1, 0, 0};          ///< The unit axis about which it bends, in the frame of the lower joint's parent.
  float length = 0;             ///< Of both bones.
};

/// The greatest flexion that inverse kinematics gives a limb.
inline constexpr auto kTightestFold = static_cast<float>(to_radians(160));

/// The least flexion that a limb is taken to have. A blend may fold one past flat, but bends none this far backwards.
inline constexpr auto kFurthestBack = static_cast<float>(to_radians(-120));

/// One limb of a pose, taken out to be bent and turned, and then put back. No bone stretches, and a limb that is sent
/// where it is does not change. All of it is real-time safe.
class PosedLimb {
 public:
  PosedLimb(const Skeleton& skeleton, const Limb& limb, const Pose& pose);

  /// How far the hinge is bent: 0 where it is straight, and negative where it is bent backwards.
  float flexion() const { return flexion_; }

  /// From the upper joint to the end, if the hinge had this flexion; and the flexion at which it is that long.
  float length_at(float flexion) const;
  float flexion_at(float length) const;

  /// With the hinge straight, and the share of that which it has now.
  float full_length() const { return std::sqrt(straight_squared_); }
  float extension() const { return glm::length(lower_ * end_.position) / std::max(full_length(), 1e-9F); }

  // These are in the world.
  const Vec3& root() const { return upper_.position; }
  Transform end() const { return upper_ * (lower_ * end_); }

  /// The unit vector, square to the line from root to end, along which the hinge moves out as it bends.
  Vec3 pole() const;

  void bend(float flexion);

  /// Swings the whole limb until its end lies towards `point`.
  void point_at(const Vec3& point);

  /// Turns the limb about the line from root to end, until its pole lies towards `direction`.
  void swivel(const Vec3& direction);

  /// Puts it back into the pose that it came from, with the end joint turned to `end_rotation` in the world.
  void put_back(const Quat& end_rotation, Pose& pose) const;

 private:
  const Limb& limb_;
  Transform upper_;  ///< In the world.
  Transform lower_;  ///< In the upper joint's frame, as the hinge is.
  Transform end_;    ///< In the lower joint's frame.
  Vec3 hinge_{0};
  Quat first_upper_;  ///< The rotations that it was taken out with.
  Quat first_lower_;
  float flexion_ = 0;
  float straight_squared_ = 0;  ///< Of the length from root to end, with the hinge straight.
  float swing_squared_ = 0;     ///< How much less that is with the hinge folded flat.
};

/// Brings the limb's end to `goal`, which is in the world, or as near to it as it reaches. Real-time safe.
void reach(const Skeleton& skeleton, const Limb& limb, const Transform& goal, Pose& pose);

}  // namespace mocapd
