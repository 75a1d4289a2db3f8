#include "importer/morph_targets.hpp"

#include "importer/fbx_edits.hpp"

namespace mocapd {

std::vector<BlendShape> morph_targets_of(const SceneNode& node, const FbxOutline& outline) {
  std::vector<BlendShape> targets;
  if (node.meshes.empty()) return targets;
  const aiMesh& mesh = *node.meshes.front();
  for (std::size_t shape = 0; shape < mesh.mNumAnimMeshes; ++shape) {
    const std::optional<std::size_t> label = label_in(mesh.mAnimMeshes[shape]->mName.C_Str());
    if (!label || *label >= outline.morphs.size()) continue;
    const FbxMorph* morph = &outline.morphs[*label];
    if (!targets.empty() && targets.back().morph == morph) targets.pop_back();
    targets.push_back({morph, shape, targets.size()});
  }
  // A channel that has no shape still has a number.
  for (BlendShape& target : targets) {
    if (target.morph->siblings != targets.size()) target.channel = target.morph->position;
  }
  return targets;
}

}  // namespace mocapd
