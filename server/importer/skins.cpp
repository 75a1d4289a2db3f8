#include "importer/skins.hpp"

#include <algorithm>

#include "importer/assimp_scene.hpp"
#include "importer/fbx_edits.hpp"

namespace mocapd {

Skins::Skins(const NodeTree& nodes) : nodes_(nodes) {
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    if (nodes[index].is_joint) joints_.try_emplace(nodes[index].label, index);
  }
}

std::optional<std::size_t> Skins::joint_of(const aiBone& bone) const {
  const std::optional<std::size_t> label = label_in(bone.mName.C_Str());
  return label && joints_.contains(*label) ? std::optional(joints_.at(*label)) : std::nullopt;
}

InverseBinds Skins::of_mesh(const SceneNode& node) const {
  InverseBinds binds;
  bool has_weights = false;
  for (const aiMesh* mesh : node.meshes) {
    for (const aiBone* bone : elements(mesh->mBones, mesh->mNumBones)) {
      const std::optional<std::size_t> joint = joint_of(*bone);
      if (!joint) continue;
      binds.try_emplace(*joint, static_cast<Matrix>(bone->mOffsetMatrix));
      has_weights = has_weights || bone->mNumWeights > 0;
    }
  }
  return has_weights ? binds : InverseBinds();
}

InverseBinds Skins::of_skeleton() const {
  InverseBinds binds;
  for (const SceneNode& node : nodes_) {
    const InverseBinds own = of_mesh(node);
    const auto shared = std::ranges::find_if(own, [&](const auto& bind) { return binds.contains(bind.first); });
    const Matrix to_mesh = shared == own.end() ? inverse_or_identity(node.world)
                                               : inverse_or_identity(shared->second) * binds.at(shared->first);
    for (const auto& [joint, from_mesh] : own) binds.try_emplace(joint, from_mesh * to_mesh);
  }
  for (std::size_t index = 0; index < nodes_.size(); ++index) {
    const SceneNode& node = nodes_[index];
    const Matrix above = node.parent ? binds.at(*node.parent) : Matrix();
    binds.try_emplace(index, inverse_or_identity(node.rest().matrix()) * above);
  }
  std::erase_if(binds, [&](const auto& bind) { return !nodes_[bind.first].is_joint; });
  return binds;
}

int add_skin(GlbBuilder& glb, const InverseBinds& binds) {
  tinygltf::Skin skin;
  std::vector<float> numbers;
  for (const auto& [joint, matrix] : binds) {
    skin.joints.push_back(static_cast<int>(joint));
    for (unsigned index = 0; index < 16; ++index) numbers.push_back(static_cast<float>(matrix[index % 4][index / 4]));
  }
  skin.inverseBindMatrices = glb.add_accessor(numbers, TINYGLTF_TYPE_MAT4);
  glb->skins.push_back(std::move(skin));
  return static_cast<int>(glb->skins.size()) - 1;
}

}  // namespace mocapd
