#pragma once

#include "steering/walk/body_motion.hpp"

namespace mocapd {

/// Brings the legs of every pose to their ankles. The pelvis comes down where they would not reach.
void fit_legs(const Rig& rig, Seconds step, BodyMotion& motion);

}  // namespace mocapd
