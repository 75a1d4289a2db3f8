#pragma once

#include "motion/pose.hpp"

namespace mocapd {

/// What contact detection and inverse kinematics need to know of a leg.
struct Leg {
  JointIndex hip = kNoJoint;
  JointIndex knee = kNoJoint;
  JointIndex ankle = kNoJoint;
  Vec3 hinge{1, 0, 0};   ///< The unit axis about which the knee bends, in the hip joint's frame.
  Vec3 toe{0};           ///< The ball of the foot, in the ankle's frame.
  float ankle_rise = 0;  ///< Of the ankle above that point, with the foot flat.
  float length = 0;      ///< Thigh plus shin.
};

/// Bends the knee and swings the hip to bring the ankle to `goal`, which is in the world. Real-time safe.
///
/// No bone stretches. A goal near or past full reach is approached gently, so the knee never snaps straight.
/// A goal that the ankle is already at changes nothing.
void reach(const Skeleton& skeleton, const Leg& leg, const Transform& goal, Pose& pose);

}  // namespace mocapd
