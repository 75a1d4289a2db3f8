#pragma once

// Which bones a VMC receiver is sent, and how they stand. A receiver may put each bone of its avatar at the position
// that it is sent, and leaves the others where they rest.

#include <vector>

#include "config/output_config.hpp"
#include "rig/rig.hpp"

namespace mocapd {

struct VmcBoneLayout {
  Bone bone;
  std::size_t parent = 0;          ///< An index among these.
  JointIndex joint = 0;            ///< Whose turn from the T-pose the bone has.
  Quat from_t_pose = kNoRotation;  ///< Undoes the joint's rotation in the world there.
  Vec3 position{0};                ///< Metres, in the world, in the T-pose.
};

/// Whether the rig is a VRM avatar, and so the very figure that a receiver has.
bool is_vrm_avatar(const Rig& rig);

/// Parents first, from the hips. The rig is a humanoid.
std::vector<VmcBoneLayout> lay_out_vmc_bones(const Rig& rig, const VmcOutputConfig& config);

}  // namespace mocapd
