#pragma once

#include <cstdint>
#include <vector>

#include "rig/rig.hpp"

namespace mocapd {

/// A bit for each foot that is on the ground: 1 for the left and 2 for the right.
using Contacts = std::uint8_t;

/// For each frame: a foot is down while its toe or its heel is low and slow.
std::vector<Contacts> detect_contacts(const Clip& clip, const Humanoid& humanoid,
                                      const std::array<float, 2>& toe_heights);

}  // namespace mocapd
