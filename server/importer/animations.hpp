#pragma once

#include "glb/glb_builder.hpp"
#include "importer/node_tree.hpp"

namespace mocapd {

/// Adds an animation for each take that has keys, with a key on each frame. Takes in which nothing moves come last.
void add_animations(const aiScene& scene, const FbxOutline& outline, const NodeTree& nodes, GlbBuilder& glb,
                    Warnings& warnings);

}  // namespace mocapd
