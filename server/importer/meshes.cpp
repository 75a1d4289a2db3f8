#include "importer/meshes.hpp"

#include <algorithm>

#include "importer/assimp_scene.hpp"
#include "importer/corners.hpp"

namespace mocapd {
namespace {

struct Triangles {
  std::vector<const Corner*> vertices;
  std::vector<std::uint32_t> indices;
};

/// Corners that are alike in every way become one vertex. assimp's own step for this overlooks weights and shifts.
Triangles weld(const aiMesh& mesh, const std::vector<Corner>& corners, bool is_mirrored) {
  Triangles triangles;
  const auto precedes = [](const Corner* one, const Corner* other) { return *one < *other; };
  std::map<const Corner*, std::uint32_t, decltype(precedes)> known;
  for (const aiFace& face : elements(mesh.mFaces, mesh.mNumFaces)) {
    if (face.mNumIndices != 3) continue;
    for (unsigned n = 0; n < 3; ++n) {
      const Corner& corner = corners.at(face.mIndices[is_mirrored ? 2 - n : n]);
      const auto [vertex, is_new] = known.try_emplace(&corner, static_cast<std::uint32_t>(known.size()));
      if (is_new) triangles.vertices.push_back(&corner);
      triangles.indices.push_back(vertex->second);
    }
  }
  return triangles;
}

template <class Row>
std::vector<Row> rows_of(const Triangles& triangles, Row Corner::*member) {
  std::vector<Row> rows;
  rows.reserve(triangles.vertices.size());
  for (const Corner* vertex : triangles.vertices) rows.push_back(vertex->*member);
  return rows;
}

template <class Row>
int add_attribute(const Triangles& triangles, Row Corner::*member, int type, GlbBuilder& glb) {
  return glb.add_accessor(rows_of(triangles, member), type, TINYGLTF_TARGET_ARRAY_BUFFER);
}

std::vector<std::vector<GlbBuilder::Weight>> weights_of(const Triangles& triangles) {
  std::vector<std::vector<GlbBuilder::Weight>> weights(triangles.vertices.size());
  for (std::size_t vertex = 0; vertex < weights.size(); ++vertex) {
    for (const auto& [share, joint] : triangles.vertices[vertex]->weights) weights[vertex].push_back({joint, share});
  }
  return weights;
}

void add_targets(const Triangles& triangles, std::size_t count, tinygltf::Primitive& primitive, GlbBuilder& glb) {
  std::vector<std::vector<std::uint32_t>> vertices(count);
  std::vector<std::vector<GlbBuilder::Shift>> shifts(count);
  for (std::uint32_t vertex = 0; vertex < triangles.vertices.size(); ++vertex) {
    for (const auto& [target, by] : triangles.vertices[vertex]->shifts) {
      vertices[target].push_back(vertex);
      shifts[target].push_back(by);
    }
  }
  for (std::size_t target = 0; target < count; ++target) {
    primitive.targets.push_back(
        {{"POSITION", glb.add_shifts(triangles.vertices.size(), vertices[target], shifts[target])}});
  }
}

tinygltf::Primitive primitive_of(const aiMesh& mesh, const Deformers& deformers, const Surface& surface,
                                 GlbBuilder& glb) {
  const std::vector<Corner> corners = corners_of(mesh, deformers, surface);
  const Triangles triangles = weld(mesh, corners, deformers.geometric.Determinant() < 0);

  tinygltf::Primitive primitive;
  primitive.mode = TINYGLTF_MODE_TRIANGLES;
  primitive.material = surface.material;
  primitive.indices = glb.add_accessor(triangles.indices, TINYGLTF_TYPE_SCALAR, TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER,
                                       TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT);
  auto& attributes = primitive.attributes;
  glb.add_positions(primitive, rows_of(triangles, &Corner::position));
  if (mesh.HasNormals()) attributes["NORMAL"] = add_attribute(triangles, &Corner::normal, TINYGLTF_TYPE_VEC3, glb);
  if (mesh.HasTextureCoords(0))
    attributes["TEXCOORD_0"] = add_attribute(triangles, &Corner::uv, TINYGLTF_TYPE_VEC2, glb);
  if (mesh.HasVertexColors(0))
    attributes["COLOR_0"] = add_attribute(triangles, &Corner::colour, TINYGLTF_TYPE_VEC4, glb);
  glb.add_weights(primitive, weights_of(triangles));
  add_targets(triangles, deformers.targets.size(), primitive, glb);
  return primitive;
}

}  // namespace

void add_skins_and_meshes(const aiScene& scene, const FbxOutline& outline, const NodeTree& nodes, GlbBuilder& glb) {
  const Skins skins(nodes);
  add_skin(glb, skins.of_skeleton());
  Materials materials(scene, glb);
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const SceneNode& node = nodes[index];
    if (node.meshes.empty()) continue;
    Deformers deformers{skins, skins.of_mesh(node), morph_targets_of(node, outline), node.model->geometric.matrix()};
    if (!deformers.binds.empty()) {
      const auto& [joint, bind] = *deformers.binds.begin();
      deformers.unweighted = inverse_or_identity(nodes[joint].world * bind) * node.world * deformers.geometric;
      glb->nodes[index].skin = add_skin(glb, deformers.binds);
    }

    tinygltf::Mesh mesh;
    mesh.name = node.model->name;
    for (const aiMesh* part : node.meshes) {
      mesh.primitives.push_back(primitive_of(*part, deformers, materials.surface_of(*part), glb));
    }
    std::vector<std::string> names;
    for (const BlendShape& target : deformers.targets) {
      names.push_back(target.morph->name);
      mesh.weights.push_back(target.morph->weight);
    }
    if (!names.empty()) mesh.extras = target_name_extras(names);
    glb->nodes[index].mesh = static_cast<int>(glb->meshes.size());
    glb->meshes.push_back(std::move(mesh));
  }
}

}  // namespace mocapd
