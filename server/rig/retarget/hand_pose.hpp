#pragma once

#include "rig/rig.hpp"

namespace mocapd {

/// What the rig's fingers do where a clip has none.
enum class IdleFingers { Relaxed, Straight };

/// Whether a clip with this map can pose the rig's finger. One joint cannot stand for a whole finger: in the captures
/// that have just one, such as CMU's, it was not recorded.
bool poses_finger(const HumanoidMap& source, const HumanoidMap& rig, int finger, Side side);

/// Curls one finger of `pose`, which is the rig's T-pose as far as that hand goes, as it lies in a hand at rest.
void relax_finger(const Rig& rig, int finger, Side side, Pose& pose);

}  // namespace mocapd
