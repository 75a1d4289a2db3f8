#pragma once

#include <vector>

#include "importer/node_tree.hpp"

namespace mocapd {

struct BlendShape {
  const FbxMorph* morph;
  std::size_t shape;    ///< Its index among the `mAnimMeshes` of each of the node's meshes.
  std::size_t channel;  ///< The number by which assimp's keys name it.
};

/// One for each blend shape channel of the node's mesh, with the last of that channel's shapes.
std::vector<BlendShape> morph_targets_of(const SceneNode& node, const FbxOutline& outline);

}  // namespace mocapd
