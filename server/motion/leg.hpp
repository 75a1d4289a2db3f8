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

/// How far a knee is bent, as the sine of half the angle. It is negative if the knee is bent backwards.
float knee_flexion(const Skeleton& skeleton, const Leg& leg, const Pose& pose);

struct LegGoal {
  Transform ankle;  ///< In the world.

  /// The share of full reach beyond which the goal is only approached, ever more slowly, so that the knee never snaps
  /// straight. A leg that is already longer than this is never shortened for it.
  float ease_from = 0.975F;

  /// A knee_flexion. A knee that is straighter, as a blend may have left it, is first bent to this.
  float least_flexion = -1;
};

/// Bends the knee and swings the hip to bring the ankle to its goal. No bone stretches, and a goal that the ankle is
/// already at changes nothing. Real-time safe.
void reach(const Skeleton& skeleton, const Leg& leg, const LegGoal& goal, Pose& pose);

}  // namespace mocapd
