#pragma once

// An adult of about 1.7 m that has every bone, for filling in what a rig or a sender leaves out.

#include "rig/mapping/humanoid_map.hpp"

namespace mocapd {

/// What a bone hangs from. The hips give themselves.
Bone standard_parent(const Bone& bone);

/// Metres, in the world, in the T-pose.
Vec3 standard_position(const Bone& bone);

/// A bone's place in `all_bones`.
std::size_t index_of(const Bone& bone);

}  // namespace mocapd
