#pragma once

#include <vector>

#include "rig/mapping/humanoid_map.hpp"
#include "rig/mapping/joint_roles.hpp"

namespace mocapd {

/// What has to be hung from what for a skeleton to be one body, judged by where its pieces lie in the rest pose.
///
/// `landmarks` has both feet and both hands, and the head if that is known. The result is empty if they already hang
/// from one trunk. Otherwise it also ties every control and loose piece to the nearest bone, so that none stays behind.
std::vector<Attachment> find_attachments(const Skeleton& skeleton, const JointRoles& roles,
                                         const HumanoidMap& landmarks);

}  // namespace mocapd
