#pragma once

#include "rig/capture.hpp"
#include "rig/retarget/hand_pose.hpp"

namespace mocapd {

/// Whether clips of `source` play on `rig` as they are.
bool fits_exactly(const Skeleton& source, const Skeleton& rig);

/// The capture's motion on the rig's bones and curves.
///
/// With the same joints in other proportions it keeps its rotations. Otherwise each bone turns from its T-pose as the
/// source's does. Travel is scaled by the length of the legs. Throws InputError, with the bones that are missing, if
/// the two differ and either is not a humanoid.
Clip retarget(const Capture& source, const Rig& rig, IdleFingers fingers = IdleFingers::Relaxed);

}  // namespace mocapd
