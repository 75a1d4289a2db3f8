#pragma once

#include <memory>

#include "cli/commands.hpp"
#include "timeline/playback.hpp"

namespace mocapd {

/// The first `seconds` of a playback, one frame a tick, exactly as the tick thread evaluates it.
Performance perform(const Playback& playback, const Skeleton& skeleton, TickRate rate, double seconds);

/// Applies the options and writes the file. See AxisChange for `rest_pose_follows_up`.
void write_output(Performance performance, const OutputOptions& options, bool rest_pose_follows_up = true);

}  // namespace mocapd
