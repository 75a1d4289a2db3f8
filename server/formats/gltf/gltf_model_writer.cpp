#include "formats/gltf/gltf_model_writer.hpp"

#include <algorithm>
#include <bit>

#include "formats/gltf/gltf_images.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

void give_every_curve_a_target(Model& model, std::size_t curves) {
  std::vector<bool> has_target(curves);
  for (const Mesh& mesh : model.meshes) {
    for (const MorphTarget& target : mesh.targets) has_target[target.curve] = true;
  }
  // A viewer keeps each target for every vertex of its mesh, so the smallest takes those that move nothing.
  Mesh& smallest = *std::ranges::min_element(model.meshes, {}, [](const Mesh& mesh) { return mesh.vertices.size(); });
  for (std::size_t curve = 0; curve < curves; ++curve) {
    if (!has_target[curve]) smallest.targets.push_back({curve});
  }
  std::ranges::sort(smallest.targets, {}, &MorphTarget::curve);
}

class ModelWriter {
 public:
  ModelWriter(GlbBuilder& glb, std::span<const Curve> curves) : glb_(glb), curves_(curves) {}

  void add_skin(const Pose& bind, int first_joint) {
    tinygltf::Skin& skin = glb_->skins.emplace_back();
    std::vector<glm::mat4> matrices;
    for (JointIndex joint = 0; joint < bind.size(); ++joint) {
      const auto [shift, turn] = inverse(bind[joint]);
      matrices.emplace_back(glm::mat4_cast(glm::normalize(turn)))[3] = {shift, 1};
      skin.joints.push_back(first_joint + static_cast<int>(joint));
    }
    skin.inverseBindMatrices = glb_.add_accessor(matrices, TINYGLTF_TYPE_MAT4);
  }

  void add_image(Texture& texture, std::vector<std::string>& warnings) {
    images_.push_back(-1);
    if (texture.bytes.empty()) return;
    const std::string type = make_portable(texture.bytes);
    if (type.empty()) {
      warnings.push_back("the texture " + in_quotes(texture.name) + " is no image that can be read, so it is left out");
      return;
    }
    images_.back() = static_cast<int>(glb_->images.size());
    tinygltf::Image& image = glb_->images.emplace_back();
    image.name = texture.name;
    image.mimeType = type;
    image.bufferView = glb_.add_view(std::as_bytes(std::span(texture.bytes)));
  }

  MorphedNode add_mesh(const Mesh& source) {
    MorphedNode morphed{static_cast<int>(glb_->nodes.size())};
    glb_->scenes[0].nodes.push_back(morphed.node);
    tinygltf::Node& node = glb_->nodes.emplace_back();
    node.name = source.name;
    node.skin = static_cast<int>(glb_->skins.size()) - 1;
    node.mesh = static_cast<int>(glb_->meshes.size());

    tinygltf::Mesh& mesh = glb_->meshes.emplace_back();
    mesh.name = source.name;
    tinygltf::Primitive& primitive = mesh.primitives.emplace_back(primitive_of(source));
    std::vector<std::string> names;
    for (const MorphTarget& target : source.targets) {
      primitive.targets.push_back({{"POSITION", add_shifts(source, target, target.shifts)},
                                   {"NORMAL", add_shifts(source, target, target.normal_shifts)}});
      mesh.weights.push_back(curves_[target.curve].rest);
      names.push_back(curves_[target.curve].name);
      morphed.curves.push_back(target.curve);
    }
    if (!names.empty()) mesh.extras = target_name_extras(names);
    return morphed;
  }

 private:
  template <class Row>
  int add_attribute(const Mesh& mesh, Row Vertex::*member, int type) {
    std::vector<Row> rows;
    rows.reserve(mesh.vertices.size());
    for (const Vertex& vertex : mesh.vertices) rows.push_back(vertex.*member);
    return glb_.add_accessor(rows, type, TINYGLTF_TARGET_ARRAY_BUFFER);
  }

  int add_shifts(const Mesh& mesh, const MorphTarget& target, const std::vector<Vec3>& shifts) {
    std::vector<GlbBuilder::Shift> rows(shifts.size());
    std::ranges::transform(shifts, rows.begin(), std::bit_cast<GlbBuilder::Shift, Vec3>);
    return glb_.add_shifts(mesh.vertices.size(), target.vertices, rows);
  }

  /// -1 if the material has no image.
  int texture_for(const Material& material) {
    tinygltf::Texture texture;
    texture.source = material.texture < images_.size() ? images_[material.texture] : -1;
    if (texture.source < 0) return -1;
    if (material.sampler != Sampler()) {
      tinygltf::Sampler sampler;
      sampler.wrapS = material.sampler.wrap_u;
      sampler.wrapT = material.sampler.wrap_v;
      sampler.magFilter = material.sampler.enlarging_filter;
      sampler.minFilter = material.sampler.shrinking_filter;
      texture.sampler = add_once(glb_->samplers, sampler);
    }
    return add_once(glb_->textures, texture);
  }

  template <class Element>
  static int add_once(std::vector<Element>& list, const Element& element) {
    const auto index = static_cast<std::size_t>(std::find(list.begin(), list.end(), element) - list.begin());
    if (index == list.size()) list.push_back(element);
    return static_cast<int>(index);
  }

  int add_material(const Material& source, int texture) {
    tinygltf::Material& material = glb_->materials.emplace_back();
    material.name = source.name.empty() ? "Material" : source.name;
    material.alphaMode = source.alpha_mode;
    if (source.alpha_mode == "MASK") material.alphaCutoff = source.alpha_cutoff;
    material.doubleSided = source.is_double_sided;
    tinygltf::PbrMetallicRoughness& surface = material.pbrMetallicRoughness;
    surface.baseColorFactor = {source.colour.r, source.colour.g, source.colour.b, source.colour.a};
    surface.baseColorTexture.index = texture;
    surface.metallicFactor = source.metallic;
    surface.roughnessFactor = source.roughness;
    return static_cast<int>(glb_->materials.size()) - 1;
  }

  tinygltf::Primitive primitive_of(const Mesh& mesh) {
    const int texture = texture_for(mesh.material);
    tinygltf::Primitive primitive;
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.material = add_material(mesh.material, texture);
    primitive.indices = glb_.add_accessor(mesh.indices, TINYGLTF_TYPE_SCALAR, TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER,
                                          TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT);

    std::vector<GlbBuilder::Position> positions;
    std::vector<std::vector<GlbBuilder::Weight>> weights;
    for (const Vertex& vertex : mesh.vertices) {
      positions.push_back(std::bit_cast<GlbBuilder::Position>(vertex.position));
      weights.emplace_back();
      for (const Influence& influence : vertex.influences) {
        weights.back().push_back({influence.joint, influence.weight});
      }
    }
    glb_.add_positions(primitive, positions);
    primitive.attributes["NORMAL"] = add_attribute(mesh, &Vertex::normal, TINYGLTF_TYPE_VEC3);
    if (!mesh.colours.empty()) {
      primitive.attributes["COLOR_0"] =
          glb_.add_accessor(mesh.colours, TINYGLTF_TYPE_VEC4, TINYGLTF_TARGET_ARRAY_BUFFER);
    }
    if (texture >= 0) primitive.attributes["TEXCOORD_0"] = add_attribute(mesh, &Vertex::uv, TINYGLTF_TYPE_VEC2);
    glb_.add_weights(primitive, weights);
    return primitive;
  }

  GlbBuilder& glb_;
  std::span<const Curve> curves_;
  std::vector<int> images_;  ///< For each of the model's textures, or -1.
};

}  // namespace

std::vector<MorphedNode> add_model(GlbBuilder& glb, int first_joint, Model model, std::span<const Curve> curves,
                                   std::vector<std::string>& warnings) {
  if (!model.meshes.empty()) give_every_curve_a_target(model, curves.size());
  ModelWriter writer(glb, curves);
  writer.add_skin(model.bind, first_joint);
  for (Texture& texture : model.textures) writer.add_image(texture, warnings);
  std::vector<MorphedNode> morphed;
  for (const Mesh& mesh : model.meshes) {
    if (MorphedNode node = writer.add_mesh(mesh); !node.curves.empty()) morphed.push_back(std::move(node));
  }
  return morphed;
}

}  // namespace mocapd
