#pragma once

#include "steering/walk/body_motion.hpp"

namespace mocapd {

/// Plants both feet. One that the captures would leave too far behind, or too twisted, takes a small added step while
/// the other stands. By the frame `settled`, both have to be close to where the captures have them.
void plant_feet(const Rig& rig, Seconds step, std::size_t settled, std::array<std::vector<FootFrame>, 2>& feet);

}  // namespace mocapd
