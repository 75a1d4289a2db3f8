#pragma once

#include "rig/capture.hpp"

namespace mocapd {

/// One VRM humanoid's motion on another, as VRM players show it. Both rest in a T-pose by their specification, so each
/// bone keeps its turn from the bone above it, and the hips' travel is scaled by their height. Nothing is corrected.
Clip transfer_vrm(const Capture& source, const Rig& rig);

}  // namespace mocapd
