#pragma once

#include <array>
#include <utility>

#include "rig/capture.hpp"
#include "rig/retarget/hand_pose.hpp"

namespace mocapd {

/// The thigh, shin, upper arm and forearm, each by the parts at its two ends.
inline constexpr std::array<std::pair<Part, Part>, 4> kLimbBones = {{{Part::UpperLeg, Part::LowerLeg},
                                                                     {Part::LowerLeg, Part::Foot},
                                                                     {Part::UpperArm, Part::LowerArm},
                                                                     {Part::LowerArm, Part::Hand}}};

/// One humanoid's motion on another. Each of the rig's bones turns from its T-pose as the source's does from its own,
/// and the point between the hips goes where the source's does, times `scale`.
Clip transfer_humanoid(const Capture& source, const Rig& rig, float scale, IdleFingers fingers);

}  // namespace mocapd
