#pragma once

#include <string>
#include <vector>

#include "rig/mapping/humanoid_map.hpp"
#include "rig/mapping/joint_roles.hpp"

namespace mocapd {

/// Names the bones that lie between and beyond the landmarks in `map`, by the shape of each chain.
/// What `map` already has is kept. Each choice that is only a guess adds a sentence to `doubts`.
void name_bones(const Skeleton& skeleton, const JointRoles& roles, HumanoidMap& map, std::vector<std::string>& doubts);

}  // namespace mocapd
