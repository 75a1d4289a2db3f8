#pragma once

#include "glb/glb_builder.hpp"
#include "importer/node_tree.hpp"

namespace mocapd {

/// Gives the glTF file's nodes their meshes, with the skins, morph targets and materials of those. The first skin has
/// every joint, and no mesh.
void add_skins_and_meshes(const aiScene& scene, const FbxOutline& outline, const NodeTree& nodes, GlbBuilder& glb);

}  // namespace mocapd
