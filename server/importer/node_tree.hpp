#pragma once

#include <optional>
#include <vector>

#include <assimp/scene.h>

#include "importer/fbx_outline.hpp"

namespace mocapd {

/// A node that goes into the glTF file.
struct SceneNode {
  const FbxModel* model;
  std::size_t label;  ///< The model's place in the outline.
  std::optional<std::size_t> parent;
  std::vector<const aiMesh*> meshes;  ///< One for each material.
  Matrix world;                       ///< At rest.
  bool is_joint = false;
  bool moves_joints = false;  ///< It is a joint, or above one.

  Trs rest() const { return model->pivots.around(model->own); }
};

/// Parents come before their children, and a node's index is its index in the glTF file.
using NodeTree = std::vector<SceneNode>;

/// The joints, the tips of their chains, the meshes that they move, and whatever is above those. It throws `Refusal` if
/// there are no joints.
NodeTree choose_nodes(const aiScene& scene, const FbxOutline& outline);

}  // namespace mocapd
