#include "importer/fbx_to_glb.hpp"

#include "importer/animations.hpp"
#include "importer/assimp_scene.hpp"
#include "importer/meshes.hpp"

namespace mocapd {
namespace {

void add_nodes(const NodeTree& nodes, GlbBuilder& glb) {
  for (const SceneNode& source : nodes) {
    std::vector<int>& siblings = source.parent ? glb->nodes[*source.parent].children : glb->scenes[0].nodes;
    siblings.push_back(static_cast<int>(glb->nodes.size()));
    const auto [translation, rotation, scale] = source.rest();
    tinygltf::Node& node = glb->nodes.emplace_back();
    node.name = source.model->name;
    node.translation = {translation.x, translation.y, translation.z};
    node.rotation = {rotation.x, rotation.y, rotation.z, rotation.w};
    node.scale = {scale.x, scale.y, scale.z};
  }
}

}  // namespace

void fbx_to_glb(std::string file, std::ostream& out) {
  Warnings warnings;
  const FbxOutline outline = take_outline(file, warnings);
  const std::unique_ptr<aiScene> scene = read_with_assimp(file, warnings);
  std::string().swap(file);

  const NodeTree nodes = choose_nodes(*scene, outline);
  GlbBuilder glb;
  add_nodes(nodes, glb);
  add_skins_and_meshes(*scene, outline, nodes, glb);
  add_animations(*scene, outline, nodes, glb, warnings);

  const tinygltf::Value::Array sentences(warnings.sentences().begin(), warnings.sentences().end());
  tinygltf::Value::Object facts{{"metres_per_unit", tinygltf::Value(outline.metres_per_unit)},
                                {"up", tinygltf::Value(outline.up)}};
  if (!sentences.empty()) facts["warnings"] = tinygltf::Value(sentences);
  glb->asset.extras = own_extras(std::move(facts));
  glb.write(out);
}

}  // namespace mocapd
