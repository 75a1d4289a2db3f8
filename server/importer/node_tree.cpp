#include "importer/node_tree.hpp"

#include <algorithm>
#include <set>

#include "importer/assimp_scene.hpp"
#include "importer/fbx_edits.hpp"

namespace mocapd {
namespace {

using Labels = std::set<std::optional<std::size_t>>;

void add_nodes_below(const aiNode& above, std::optional<std::size_t> parent, const aiScene& scene,
                     const FbxOutline& outline, NodeTree& nodes) {
  for (const aiNode* source : elements(above.mChildren, above.mNumChildren)) {
    const std::optional<std::size_t> label = label_in(source->mName.C_Str());
    if (!label || *label >= outline.models.size()) throw Refusal::damaged("a node has no usable name");
    SceneNode node{&outline.models[*label], *label, parent};
    node.world = (parent ? nodes[*parent].world : Matrix()) * node.rest().matrix();
    for (const unsigned index : elements(source->mMeshes, source->mNumMeshes)) {
      const aiMesh* mesh = scene.mMeshes[index];
      const auto is_triangle = [](const aiFace& face) { return face.mNumIndices == 3; };
      if (std::ranges::any_of(elements(mesh->mFaces, mesh->mNumFaces), is_triangle)) node.meshes.push_back(mesh);
    }
    nodes.push_back(std::move(node));
    add_nodes_below(*source, nodes.size() - 1, scene, outline, nodes);
  }
}

Labels weighted_models(const aiScene& scene) {
  Labels labels;
  for (const aiMesh* mesh : elements(scene.mMeshes, scene.mNumMeshes)) {
    for (const aiBone* bone : elements(mesh->mBones, mesh->mNumBones)) {
      if (bone->mNumWeights > 0) labels.insert(label_in(bone->mName.C_Str()));
    }
  }
  return labels;
}

/// For a file with no bones: each animated null that has a null below it, and all the nulls below those.
void take_nulls_as_joints(const aiScene& scene, NodeTree& nodes) {
  Labels animated;
  for (const aiAnimation* take : elements(scene.mAnimations, scene.mNumAnimations)) {
    for (const aiNodeAnim* channel : elements(take->mChannels, take->mNumChannels)) {
      animated.insert(label_in(channel->mNodeName.C_Str()));
    }
  }
  for (SceneNode& node : nodes) {
    if (!node.parent || !node.model->is_null) continue;
    SceneNode& parent = nodes[*node.parent];
    if (parent.is_joint || (parent.model->is_null && animated.contains(parent.label))) {
      node.is_joint = parent.is_joint = true;
    }
  }
}

void choose_joints(const aiScene& scene, NodeTree& nodes) {
  const Labels weighted = weighted_models(scene);
  for (SceneNode& node : nodes) node.is_joint = node.model->is_bone || weighted.contains(node.label);
  if (std::ranges::none_of(nodes, &SceneNode::is_joint)) take_nulls_as_joints(scene, nodes);
  if (std::ranges::none_of(nodes, &SceneNode::is_joint)) {
    throw Refusal("it has no skeleton, so export it with its joints or its armature");
  }
  for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
    node->moves_joints = node->moves_joints || node->is_joint;
    if (node->moves_joints && node->parent) nodes[*node->parent].moves_joints = true;
  }
}

bool is_deformed(const aiMesh* mesh) { return mesh->mNumBones > 0 || mesh->mNumAnimMeshes > 0; }

std::vector<bool> wanted_nodes(const NodeTree& nodes) {
  std::vector<bool> is_carried(nodes.size());
  std::vector<std::size_t> children(nodes.size());
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const std::optional<std::size_t> parent = nodes[index].parent;
    is_carried[index] = nodes[index].is_joint || (parent && is_carried[*parent]);
    if (parent) ++children[*parent];
  }
  std::vector<bool> is_wanted(nodes.size());
  for (std::size_t index = nodes.size(); index-- > 0;) {
    const SceneNode& node = nodes[index];
    const bool is_tip = node.model->is_null && node.parent && nodes[*node.parent].is_joint &&
                        children[*node.parent] == 1 && children[index] == 0;
    const bool is_shown = is_carried[index] ? !node.meshes.empty() : std::ranges::any_of(node.meshes, is_deformed);
    is_wanted[index] = is_wanted[index] || node.is_joint || is_tip || is_shown;
    if (is_wanted[index] && node.parent) is_wanted[*node.parent] = true;
  }
  return is_wanted;
}

}  // namespace

NodeTree choose_nodes(const aiScene& scene, const FbxOutline& outline) {
  NodeTree all;
  add_nodes_below(*scene.mRootNode, std::nullopt, scene, outline, all);
  choose_joints(scene, all);

  const std::vector<bool> is_wanted = wanted_nodes(all);
  std::vector<std::size_t> new_indices(all.size());
  NodeTree nodes;
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (!is_wanted[index]) continue;
    new_indices[index] = nodes.size();
    SceneNode& node = nodes.emplace_back(std::move(all[index]));
    if (node.parent) node.parent = new_indices[*node.parent];
  }
  return nodes;
}

}  // namespace mocapd
