#pragma once

#include "rig/rig.hpp"

namespace mocapd {

/// `clip`, which has the rig's joints, reflected in the plane X = 0 with left and right swapped,
/// among its curves too.
/// Throws InputError if the rig has no sides.
Clip mirror(const Clip& clip, const Rig& rig);

}  // namespace mocapd
