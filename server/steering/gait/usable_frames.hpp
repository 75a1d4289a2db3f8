#pragma once

#include "steering/gait/gait_clip.hpp"

namespace mocapd {

/// Sets `is_usable` and `stands` in each frame. Takes have more in them than locomotion: a calibration pose, a leap, a
/// wave, a stoop to tie a lace. Those are told by how they differ from the rest of the take, so any style will do.
void find_usable_frames(const Rig& rig, const Take& take, std::span<const CapturedFrame> captured, Seconds step,
                        std::span<GaitFrame> frames);

}  // namespace mocapd
