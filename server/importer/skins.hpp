#pragma once

#include <map>
#include <vector>

#include "glb/glb_builder.hpp"
#include "importer/node_tree.hpp"

namespace mocapd {

/// Inverse bind matrices, by the joint's node.
using InverseBinds = std::map<std::size_t, Matrix>;

/// Tells which joints the bones of assimp's meshes are.
class Skins {
 public:
  explicit Skins(const NodeTree& nodes);

  std::optional<std::size_t> joint_of(const aiBone& bone) const;

  /// They start from the space of the node's mesh. There are none for a rigid mesh.
  InverseBinds of_mesh(const SceneNode& node) const;

  /// Every joint, in one bind pose for all the meshes. A joint with no weights keeps its place on its parent.
  InverseBinds of_skeleton() const;

 private:
  const NodeTree& nodes_;
  std::map<std::size_t, std::size_t> joints_;  ///< Nodes, by label.
};

int add_skin(GlbBuilder& glb, const InverseBinds& binds);

}  // namespace mocapd
