#pragma once

#include "importer/take_frames.hpp"

namespace mocapd {

/// Warns of layers, and of curves between keys that are far enough apart to be seen as straight lines.
void warn_of_unbaked(const TakeKeys& keys, const TakeFrames& frames, const std::string& name, const NodeTree& nodes,
                     double metres_per_unit, Warnings& warnings);

/// Warns of a joint whose way of taking on scale differs from glTF's, if there is such a scale at rest or in a take.
void warn_of_inheritance(const NodeTree& nodes, const std::vector<TakeKeys>& takes, Warnings& warnings);

}  // namespace mocapd
