#pragma once

// The ends of a body, which are found by their names and by what moves the skin.

#include <vector>

#include "rig/mapping/humanoid_map.hpp"
#include "rig/mapping/joint_roles.hpp"

namespace mocapd {

/// Fills in the feet, the hands and the head, where `map` lacks them and the names tell.
void find_landmarks(const Skeleton& skeleton, const JointRoles& roles, HumanoidMap& map);

/// The ball of a foot. kNoJoint if it has none, or has a joint for each toe and none for them all.
JointIndex find_toes(const Skeleton& skeleton, const JointRoles& roles, JointIndex foot);

/// Whether the names give each side a front foot and a hind one.
bool names_four_feet(const Skeleton& skeleton, const JointRoles& roles);

}  // namespace mocapd
