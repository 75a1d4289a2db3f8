#pragma once

#include <vector>

#include "rig/rig.hpp"

namespace mocapd {

/// A joint that takes a share of the roll between two others, so that the skin of a limb winds evenly along it.
struct TwistJoint {
  JointIndex joint = kNoJoint;
  JointIndex bone = kNoJoint;   ///< The bone that it lies on.
  JointIndex other = kNoJoint;  ///< What that bone rolls against: the hand or foot, or the body that it hangs from.
  Vec3 axis{0};                 ///< Along the bone, in the world, in the T-pose.
  float share = 0;              ///< 0 rolls as the bone does, and 1 as the other does.
  float usual_roll = 0;         ///< The middle of the other's range, so that a roll wraps round where no body can.

  /// How the joint has turned from the T-pose, given how the bone and the other have. All are in the world.
  Quat change(const Quat& of_bone, const Quat& of_other) const;
};

/// Those of a humanoid's four limbs, whether they lie in a limb's chain or hang beside it.
std::vector<TwistJoint> find_twist_joints(const Rig& rig);

}  // namespace mocapd
