#include "formats/gltf/gltf_meshes.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include <glm/gtc/type_ptr.hpp>

#include "formats/gltf/gltf_materials.hpp"
#include "formats/gltf/gltf_morphs.hpp"
#include "formats/limits.hpp"

namespace mocapd {
namespace {

/// How one of a skin's joints carries vertices.
struct Carrier {
  JointIndex joint = 0;
  glm::dmat4 to_rest{1};  ///< From the mesh's space to the world, with the skeleton at rest.
};

/// Normals go by the inverse transpose, at the size that keeps them about unit length.
VertexSpace space_of(const glm::dmat3& to_model) {
  const double volume = glm::determinant(to_model);
  if (!(std::abs(volume) > 1e-200)) return {glm::mat3(to_model)};
  return {glm::mat3(to_model), glm::mat3(glm::transpose(glm::inverse(to_model)) * std::cbrt(std::abs(volume)))};
}

/// A mirror would otherwise leave the triangles facing inwards.
void reverse_triangles(Mesh& mesh) {
  for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
    std::swap(mesh.indices[first + 1], mesh.indices[first + 2]);
  }
}

class MeshReader {
 public:
  MeshReader(GltfDocument& document, const GltfRig& rig)
      : document_(document), rig_(rig), rest_(to_world(rig.skeleton(), rest_pose(rig.skeleton()))) {
    model_.bind = rest_;
  }

  Model read() {
    if (!rig_.skins().empty()) bind_as(carriers_of(*rig_.skins().front()));
    for (std::size_t node = 0; node < document_->nodes.size(); ++node) {
      const tinygltf::Node& source = document_->nodes[node];
      if (source.mesh < 0 || !rig_.nodes().is_shown(node) || (source.skin < 0 && rig_.joint_over(node) == kNoJoint))
        continue;
      std::vector<Carrier> carriers =
          source.skin >= 0 ? carriers_of(document_.at(document_->skins, source.skin, "skin"))
                           : std::vector{Carrier{rig_.joint_over(node), rig_.nodes().rest_in_world()[node]}};
      if (carriers.empty()) document_.fail("a skin has no joints");
      for (Carrier& carrier : carriers) carrier.to_rest = rest_to_bind(carrier.joint) * carrier.to_rest;
      const tinygltf::Mesh& mesh = document_.at(document_->meshes, source.mesh, "mesh");
      for (const tinygltf::Primitive& primitive : mesh.primitives) {
        add_mesh(mesh.name, source, primitive, carriers);
      }
    }
    return std::move(model_);
  }

 private:
  std::vector<Carrier> carriers_of(const tinygltf::Skin& skin) {
    const bool has_matrices = skin.inverseBindMatrices >= 0;
    const GltfDocument::Rows matrices =
        has_matrices ? document_.rows(skin.inverseBindMatrices, 16) : GltfDocument::Rows();
    if (has_matrices && matrices.size() < skin.joints.size()) {
      document_.fail_at(matrices, 0, "a skin has fewer matrices than joints");
    }
    if (skin.joints.size() > limits::kJoints) document_.fail("a skin has more joints than the limit");
    std::vector<Carrier> carriers;
    for (const int index : skin.joints) {
      const auto node = static_cast<std::size_t>(index);
      carriers.push_back(
          {rig_.joint_over(node), rig_.nodes().rest_in_world()[node] *
                                      (has_matrices ? glm::make_mat4(matrices[carriers.size()]) : glm::dmat4(1))});
    }
    return carriers;
  }

  /// Takes the skin's bind pose as the model's, so that its vertices need only be scaled.
  void bind_as(const std::vector<Carrier>& carriers) {
    for (const auto& [joint, to_rest] : carriers) {
      const Transform bind = inverse(rigid_part(to_rest)) * rest_[joint];
      if (!(glm::length(bind.position) + glm::length(bind.rotation) <= limits::kLargestValue)) {
        document_.fail("an inverse bind matrix is unusable");
      }
      model_.bind.set(joint, bind);
    }
  }

  glm::dmat4 rest_to_bind(JointIndex joint) const {
    const Transform move = model_.bind[joint] * inverse(rest_[joint]);
    glm::dmat4 matrix = glm::mat4_cast(glm::dquat(move.rotation));
    matrix[3] = {glm::dvec3(move.position), 1};
    return matrix;
  }

  /// No rows if the primitive lacks it.
  GltfDocument::Rows attribute(const tinygltf::Primitive& primitive, const std::string& name, std::size_t width,
                               std::size_t count) {
    const auto found = primitive.attributes.find(name);
    if (found == primitive.attributes.end()) return {};
    GltfDocument::Rows rows = document_.rows(found->second, width);
    if (count > 0 && rows.size() != count) {
      document_.fail_at(rows, 0, fmt::format("{} has {} rows for {} vertices", name, rows.size(), count));
    }
    return rows;
  }

  void add_mesh(const std::string& name, const tinygltf::Node& node, const tinygltf::Primitive& primitive,
                const std::vector<Carrier>& carriers) {
    if (primitive.mode != TINYGLTF_MODE_TRIANGLES && primitive.mode != -1) {
      return document_.warn("a primitive that is not a list of triangles is left out");
    }
    std::optional<std::vector<std::uint32_t>> unpacked = document_.unpack(primitive);
    const GltfDocument::Rows positions = attribute(primitive, "POSITION", 3, 0);
    const std::size_t count = positions.size();
    vertices_ += count;
    if (vertices_ > limits::kVertices) {
      document_.fail(fmt::format("there are more vertices than the limit of {}", limits::kVertices));
    }
    if (unpacked && std::ranges::any_of(*unpacked, [&](std::uint32_t index) { return index >= count; })) {
      document_.fail("a Draco mesh has more vertices than its positions");
    }

    const GltfMaterial surface = materials_.read(primitive.material);
    Mesh mesh{name, surface.material, std::vector<Vertex>(count),
              unpacked ? std::move(*unpacked) : indices_of(primitive, count)};
    if (mesh.indices.empty()) return;
    for (int set = 0; node.skin >= 0 && add_influences(primitive, set, carriers.size(), mesh); ++set) {
    }
    const std::vector<VertexSpace> spaces = place_vertices(positions, carriers, mesh);
    if (glm::determinant(glm::dmat3(spaces[mesh.indices.front()].for_shifts)) < 0) reverse_triangles(mesh);
    add_normals(primitive, spaces, mesh);
    add_uvs(primitive, surface, mesh);
    add_colours(primitive, mesh);
    mesh.targets = morphs_.read(primitive, rig_.curves().shares(node.mesh), mesh, spaces);
    model_.meshes.push_back(std::move(mesh));
  }

  /// Puts the vertices where they are in the bind pose, and has their influences count the skeleton's joints.
  std::vector<VertexSpace> place_vertices(const GltfDocument::Rows& positions, const std::vector<Carrier>& carriers,
                                          Mesh& mesh) {
    std::vector<VertexSpace> spaces;
    spaces.reserve(positions.size());
    for (std::size_t n = 0; n < positions.size(); ++n) {
      Vertex& vertex = mesh.vertices[n];
      normalise(vertex.influences, 0);
      glm::dmat4 blend(0);
      for (Influence& influence : vertex.influences) {
        blend += carriers[influence.joint].to_rest * double{influence.weight};
        influence.joint = static_cast<std::uint32_t>(carriers[influence.joint].joint);
      }
      normalise(vertex.influences, 0);
      vertex.position = blend * glm::dvec4(glm::make_vec3(positions[n]), 1);
      if (!(glm::length(vertex.position) <= limits::kLargestValue)) {
        document_.fail_at(positions, n, "a vertex is too far away");
      }
      spaces.push_back(space_of(blend));
    }
    return spaces;
  }

  void add_normals(const tinygltf::Primitive& primitive, std::span<const VertexSpace> spaces, Mesh& mesh) {
    const GltfDocument::Rows normals = attribute(primitive, "NORMAL", 3, mesh.vertices.size());
    if (normals.size() == 0) return smooth_normals(mesh);
    for (std::size_t n = 0; n < normals.size(); ++n) {
      const Vec3 normal = spaces[n].for_normals * Vec3(glm::make_vec3(normals[n]));
      mesh.vertices[n].normal = std::isfinite(glm::length(normal)) ? direction_of(normal, kUp) : kUp;
    }
  }

  void add_uvs(const tinygltf::Primitive& primitive, const GltfMaterial& surface, Mesh& mesh) {
    const std::string name = fmt::format("TEXCOORD_{}", surface.uv_set);
    const GltfDocument::Rows uvs = attribute(primitive, name, 2, mesh.vertices.size());
    for (std::size_t n = 0; n < uvs.size(); ++n) {
      mesh.vertices[n].uv = surface.uv_transform * glm::dvec3(glm::make_vec2(uvs[n]), 1);
    }
  }

  void add_colours(const tinygltf::Primitive& primitive, Mesh& mesh) {
    const auto found = primitive.attributes.find("COLOR_0");
    if (found == primitive.attributes.end()) return;
    const bool has_alpha = document_.at(document_->accessors, found->second, "accessor").type == TINYGLTF_TYPE_VEC4;
    const GltfDocument::Rows colours = attribute(primitive, found->first, has_alpha ? 4 : 3, mesh.vertices.size());
    for (std::size_t n = 0; n < colours.size(); ++n) {
      mesh.colours.emplace_back(
          glm::clamp(glm::dvec4(glm::make_vec3(colours[n]), has_alpha ? colours[n][3] : 1), 0.0, 1.0));
    }
  }

  std::vector<std::uint32_t> indices_of(const tinygltf::Primitive& primitive, std::size_t vertices) {
    const GltfDocument::Rows rows =
        primitive.indices >= 0 ? document_.rows(primitive.indices, 1) : GltfDocument::Rows();
    std::vector<std::uint32_t> indices((primitive.indices >= 0 ? rows.size() : vertices) / 3 * 3);
    std::iota(indices.begin(), indices.end(), 0);
    for (std::size_t n = 0; primitive.indices >= 0 && n < indices.size(); ++n) {
      if (*rows[n] < 0 || *rows[n] >= static_cast<double>(vertices)) {
        document_.fail_at(rows, n,
                          fmt::format("the index {} is out of range, since there are {} vertices", *rows[n], vertices));
      }
      indices[n] = static_cast<std::uint32_t>(*rows[n]);
    }
    return indices;
  }

  /// False if there is no such set. The influences count the skin's joints.
  bool add_influences(const tinygltf::Primitive& primitive, int set, std::size_t joints, Mesh& mesh) {
    const GltfDocument::Rows names = attribute(primitive, fmt::format("JOINTS_{}", set), 4, mesh.vertices.size());
    const GltfDocument::Rows weights = attribute(primitive, fmt::format("WEIGHTS_{}", set), 4, mesh.vertices.size());
    if (names.size() == 0 || weights.size() == 0) return false;
    if (4 * static_cast<std::size_t>(set) >= limits::kInfluences) {
      document_.fail("a vertex has more weights than the limit");
    }
    for (std::size_t n = 0; n < names.values.size(); ++n) {
      if (weights.values[n] <= 0) continue;
      if (names.values[n] < 0 || names.values[n] >= static_cast<double>(joints)) {
        document_.fail_at(names, n / 4,
                          fmt::format("a weight names joint {}, and the skin has {}", names.values[n], joints));
      }
      mesh.vertices[n / 4].influences.push_back(
          {static_cast<std::uint32_t>(names.values[n]), static_cast<float>(weights.values[n])});
    }
    return true;
  }

  GltfDocument& document_;
  const GltfRig& rig_;
  Pose rest_;  ///< In the world.
  Model model_;
  GltfMaterials materials_{document_, model_.textures};
  GltfMorphs morphs_{document_};
  std::size_t vertices_ = 0;
};

}  // namespace

std::shared_ptr<const Model> read_gltf_model(GltfDocument& document, const GltfRig& rig) {
  Model model = MeshReader(document, rig).read();
  return model.meshes.empty() ? nullptr : std::make_shared<Model>(std::move(model));
}

}  // namespace mocapd
