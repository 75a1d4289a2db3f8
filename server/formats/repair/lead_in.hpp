#pragma once

#include "motion/clip.hpp"
#include "rig/mapping/humanoid_map.hpp"

namespace mocapd {

/// How many frames at the start of a clip are no part of its take: a calibration pose, and any few that rush from it
/// into the motion. `map` may lack any bone.
std::size_t lead_in_frames(const Clip& clip, const HumanoidMap& map);

}  // namespace mocapd
