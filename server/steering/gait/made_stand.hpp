#pragma once

#include <span>

#include "steering/gait/gait_clip.hpp"

namespace mocapd {

/// A still pose for a gait that never stands: the mean of its poses near `pace`, with both feet flat under the hips.
/// `skeleton` is the rig's, with the channels of the clips and the legs.
Cut make_stand(const Rig& rig, const Skeleton& skeleton, std::span<const GaitClip> clips, double pace);

}  // namespace mocapd
