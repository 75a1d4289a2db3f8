#pragma once

#include "cli/commands.hpp"

namespace mocapd {

/// Applies the options and writes the file. See AxisChange for `rest_pose_follows_up`.
void write_output(Performance performance, const OutputOptions& options, bool rest_pose_follows_up = true);

/// The same for one or more figures in one .glb file.
void write_scene(std::vector<NamedPerformance> figures, const OutputOptions& options);

}  // namespace mocapd
