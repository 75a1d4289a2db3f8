#pragma once

#include <string>
#include <vector>

#include "rig/mapping/humanoid_map.hpp"

namespace mocapd {

struct Mapping {
  HumanoidMap map;
  std::vector<std::string> doubts;  ///< What a user should check, a sentence each. Empty unless it is a humanoid.
};

/// Finds the feet, hands and head by their names and the skin, joins any pieces that hang apart, and names the rest
/// from where it lies. Throws InputError, with the bone as its path, for an override that does not fit the skeleton.
Mapping map_humanoid(const Skeleton& skeleton, const BoneOverrides& overrides = {});

}  // namespace mocapd
