#include <algorithm>
#include <cstring>
#include <ostream>

#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include "formats/gltf/gltf.hpp"
#include "formats/gltf/gltf_document.hpp"
#include "formats/model_files.hpp"
#include "motion/channels.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

using tinygltf::Value;

constexpr std::size_t kLargestGlb = std::size_t{4000} << 20U;  ///< Its lengths have 32 bits.
constexpr int kWidestImage = 8192;

Value own_extras(Value::Object fields) { return Value(Value::Object{{"mocapd", Value(std::move(fields))}}); }

/// glTF takes only PNG and JPEG, so any other image becomes a PNG. Gives the type, or nothing if it cannot be read.
std::string make_portable(std::string& image) {
  const auto* bytes = reinterpret_cast<const stbi_uc*>(image.data());
  const auto size = static_cast<int>(image.size());
  int width = 0;
  int height = 0;
  int channels = 0;
  if (stbi_info_from_memory(bytes, size, &width, &height, &channels) == 0) return {};
  if (image.starts_with("\x89PNG")) return image.find("IEND") != std::string::npos ? "image/png" : "";
  if (image.starts_with("\xFF\xD8\xFF")) return "image/jpeg";
  if (std::max(std::abs(width), std::abs(height)) > kWidestImage) return {};
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(bytes, size, &width, &height, &channels, 0), stbi_image_free);
  if (!pixels || width == 0 || height == 0) return {};
  image.clear();
  const auto append = [](void* to, void* data, int count) {
    static_cast<std::string*>(to)->append(static_cast<char*>(data), static_cast<std::size_t>(count));
  };
  return stbi_write_png_to_func(append, &image, width, height, channels, pixels.get(), 0) != 0 ? "image/png" : "";
}

class SinkBuffer : public std::streambuf {
 public:
  explicit SinkBuffer(const Sink& sink) : sink_(sink) {}

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    sink_({bytes, static_cast<std::size_t>(count)});
    return count;
  }

  const Sink& sink_;
};

/// The joints are nodes 0 and up, in the skeleton's order, and so are the skin's.
class GlbWriter {
 public:
  GlbWriter(const Performance& performance, std::vector<std::string>& warnings)
      : performance_(performance), warnings_(warnings) {
    gltf_.asset.version = "2.0";
    gltf_.asset.generator = "mocapd " MOCAPD_VERSION;
    gltf_.asset.extras = own_extras({{"metres_per_unit", Value(performance.metres_per_unit.value_or(0))}});
    gltf_.buffers.emplace_back();
    gltf_.scenes.emplace_back();
    gltf_.defaultScene = 0;
  }

  void add_skeleton() {
    const Skeleton& skeleton = performance_.skeleton;
    gltf_.nodes.resize(skeleton.size() + 1);
    gltf_.nodes.back().name = "Armature";
    gltf_.scenes[0].nodes.push_back(static_cast<int>(skeleton.size()));
    for (JointIndex index = 0; index < skeleton.size(); ++index) {
      const Joint& joint = skeleton[index];
      tinygltf::Node& node = gltf_.nodes[index];
      node.name = joint.name;
      node.translation = {joint.offset.x, joint.offset.y, joint.offset.z};
      gltf_.nodes[std::min(joint.parent, skeleton.size())].children.push_back(static_cast<int>(index));

      std::string order;
      for (const int axis : rotation_order(joint)) order += static_cast<char>('X' + axis);
      Value::Object extras{{"order", Value(order)}};
      if (const auto& end = joint.end_site) {
        extras["end_site"] = Value(Value::Array{Value(double{end->x}), Value(double{end->y}), Value(double{end->z})});
      }
      node.extras = own_extras(std::move(extras));
    }
  }

  void add_model(Model model) {
    tinygltf::Skin& skin = gltf_.skins.emplace_back();
    std::vector<glm::mat4> matrices;
    for (JointIndex joint = 0; joint < model.bind.size(); ++joint) {
      const auto [shift, turn] = inverse(model.bind[joint]);
      matrices.emplace_back(glm::mat4_cast(glm::normalize(turn)))[3] = {shift, 1};
      skin.joints.push_back(static_cast<int>(joint));
    }
    skin.inverseBindMatrices = add_accessor(matrices, TINYGLTF_TYPE_MAT4);

    std::vector<int> textures;
    textures.reserve(model.textures.size());
    for (Texture& texture : model.textures) textures.push_back(add_texture(texture));
    for (const Mesh& mesh : model.meshes) {
      gltf_.scenes[0].nodes.push_back(static_cast<int>(gltf_.nodes.size()));
      tinygltf::Node& node = gltf_.nodes.emplace_back();
      node.name = mesh.name;
      node.skin = 0;
      node.mesh = static_cast<int>(gltf_.meshes.size());
      gltf_.meshes.emplace_back().name = mesh.name;
      gltf_.meshes.back().primitives = {
          primitive_of(mesh, mesh.material.texture < textures.size() ? textures[mesh.material.texture] : -1)};
    }
  }

  void add_animation() {
    const Skeleton& skeleton = performance_.skeleton;
    const std::size_t frames = performance_.frames;
    if (frames * skeleton.size() * 28 > kLargestGlb) {
      throw InputError(Fault::Limit, "it would be too long for a .glb file");
    }
    std::vector<float> times(frames);
    std::vector<std::vector<glm::vec4>> rotations(skeleton.size(), std::vector<glm::vec4>(frames));
    std::vector<std::vector<Vec3>> positions(skeleton.size());
    performance_.for_each_frame([&](std::size_t index, const PerformedFrame& frame) {
      times[index] = static_cast<float>(static_cast<double>(index) / performance_.rate);
      for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
        const Quat q = glm::normalize(frame.pose.rotations[joint]);
        const glm::vec4 key(q.x, q.y, q.z, q.w);  // It stays on one side, for readers that blend the four numbers.
        rotations[joint][index] = index > 0 && glm::dot(key, rotations[joint][index - 1]) < 0 ? -key : key;
        const bool is_root = skeleton[joint].parent == kNoJoint;
        if (is_root || skeleton[joint].is_translated()) {
          positions[joint].push_back(frame.pose.positions[joint] + (is_root ? Vec3(frame.origin) : Vec3(0)));
        }
      }
    });
    if (std::ranges::adjacent_find(times) != times.end()) {
      throw InputError(Fault::Limit, "it is too long for glTF's times to tell its frames apart");
    }

    tinygltf::Animation& animation = gltf_.animations.emplace_back();
    animation.name = "Take";
    animation.extras = own_extras({{"rate", Value(performance_.rate)}});
    gltf_.buffers[0].data.reserve(gltf_.buffers[0].data.size() + frames * (4 + 28 * skeleton.size()));
    const int input = add_accessor(times, TINYGLTF_TYPE_SCALAR);
    gltf_.accessors.back().minValues = {times.front()};
    gltf_.accessors.back().maxValues = {times.back()};
    const auto add_channel = [&](JointIndex joint, const char* property, int output) {
      tinygltf::AnimationChannel& channel = animation.channels.emplace_back();
      channel.sampler = static_cast<int>(animation.samplers.size());
      channel.target_node = static_cast<int>(joint);
      channel.target_path = property;
      animation.samplers.emplace_back().input = input;
      animation.samplers.back().output = output;
    };
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
      if (!positions[joint].empty()) {
        add_channel(joint, "translation", add_accessor(std::exchange(positions[joint], {}), TINYGLTF_TYPE_VEC3));
      }
      add_channel(joint, "rotation", add_accessor(std::exchange(rotations[joint], {}), TINYGLTF_TYPE_VEC4));
    }
  }

  void write(const Sink& sink) {
    SinkBuffer buffer(sink);
    std::ostream stream(&buffer);
    stream.exceptions(std::ios::badbit);
    tinygltf::TinyGLTF().WriteGltfSceneToStream(&gltf_, stream, false, true);
  }

 private:
  int add_view(std::span<const std::byte> bytes, int target) {
    std::vector<unsigned char>& data = gltf_.buffers[0].data;
    tinygltf::BufferView& view = gltf_.bufferViews.emplace_back();
    view.buffer = 0;
    view.byteOffset = data.size();
    view.byteLength = bytes.size();
    view.target = target;
    data.resize(data.size() + (bytes.size() + 3) / 4 * 4);
    std::memcpy(&data[view.byteOffset], bytes.data(), bytes.size());
    return static_cast<int>(gltf_.bufferViews.size()) - 1;
  }

  template <class Row>
  int add_accessor(const std::vector<Row>& rows, int type, int target = 0,
                   int component_type = TINYGLTF_COMPONENT_TYPE_FLOAT) {
    tinygltf::Accessor& accessor = gltf_.accessors.emplace_back();
    accessor.bufferView = add_view(std::as_bytes(std::span(rows)), target);
    accessor.count = rows.size();
    accessor.type = type;
    accessor.componentType = component_type;
    return static_cast<int>(gltf_.accessors.size()) - 1;
  }

  template <class Pick>
  int add_attribute(const Mesh& mesh, Pick pick, int type, int component_type = TINYGLTF_COMPONENT_TYPE_FLOAT) {
    std::vector<std::decay_t<std::invoke_result_t<Pick, const Vertex&>>> rows;
    rows.reserve(mesh.vertices.size());
    for (const Vertex& vertex : mesh.vertices) rows.push_back(std::invoke(pick, vertex));
    return add_accessor(rows, type, TINYGLTF_TARGET_ARRAY_BUFFER, component_type);
  }

  /// -1 if it has no image.
  int add_texture(Texture& texture) {
    if (texture.bytes.empty()) return -1;
    const std::string type = make_portable(texture.bytes);
    if (type.empty()) {
      warnings_.push_back("the texture " + in_quotes(texture.name) +
                          " is no image that can be read, so it is left out");
      return -1;
    }
    tinygltf::Image& image = gltf_.images.emplace_back();
    image.name = texture.name;
    image.mimeType = type;
    image.bufferView = add_view(std::as_bytes(std::span(texture.bytes)), 0);
    return gltf_.textures.emplace_back().source = static_cast<int>(gltf_.images.size()) - 1;
  }

  int add_material(const Material& source, int texture) {
    tinygltf::Material& material = gltf_.materials.emplace_back();
    material.name = source.name.empty() ? "Material" : source.name;
    material.alphaMode = source.alpha_mode;
    material.doubleSided = source.is_double_sided;
    tinygltf::PbrMetallicRoughness& surface = material.pbrMetallicRoughness;
    surface.baseColorFactor = {source.colour.r, source.colour.g, source.colour.b, source.colour.a};
    surface.baseColorTexture.index = texture;
    surface.metallicFactor = source.metallic;
    surface.roughnessFactor = source.roughness;
    return static_cast<int>(gltf_.materials.size()) - 1;
  }

  tinygltf::Primitive primitive_of(const Mesh& mesh, int texture) {
    tinygltf::Primitive primitive;
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.material = add_material(mesh.material, texture);
    primitive.indices = add_accessor(mesh.indices, TINYGLTF_TYPE_SCALAR, TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER,
                                     TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT);

    Vec3 low = mesh.vertices[0].position;
    Vec3 high = low;
    std::size_t most_influences = 0;
    for (const Vertex& vertex : mesh.vertices) {
      low = glm::min(low, vertex.position);
      high = glm::max(high, vertex.position);
      most_influences = std::max(most_influences, vertex.influences.size());
    }
    primitive.attributes["POSITION"] = add_attribute(mesh, &Vertex::position, TINYGLTF_TYPE_VEC3);
    gltf_.accessors.back().minValues = {low.x, low.y, low.z};
    gltf_.accessors.back().maxValues = {high.x, high.y, high.z};
    primitive.attributes["NORMAL"] = add_attribute(mesh, &Vertex::normal, TINYGLTF_TYPE_VEC3);
    if (texture >= 0) primitive.attributes["TEXCOORD_0"] = add_attribute(mesh, &Vertex::uv, TINYGLTF_TYPE_VEC2);

    for (std::size_t first = 0; first < most_influences; first += 4) {
      const auto four = [first]<class Number>(Number zero, auto member) {
        return [=](const Vertex& vertex) {
          std::array<Number, 4> row{zero};
          for (std::size_t n = first; n < std::min(first + 4, vertex.influences.size()); ++n) {
            row.at(n - first) = static_cast<Number>(vertex.influences[n].*member);
          }
          return row;
        };
      };
      primitive.attributes[fmt::format("JOINTS_{}", first / 4)] = add_attribute(
          mesh, four(std::uint16_t{0}, &Influence::joint), TINYGLTF_TYPE_VEC4, TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT);
      primitive.attributes[fmt::format("WEIGHTS_{}", first / 4)] =
          add_attribute(mesh, four(0.0F, &Influence::weight), TINYGLTF_TYPE_VEC4);
    }
    return primitive;
  }

  const Performance& performance_;
  std::vector<std::string>& warnings_;
  tinygltf::Model gltf_;
};

}  // namespace

void write_glb(const Performance& performance, GlbContent content, const Sink& sink,
               std::vector<std::string>& warnings) {
  GlbWriter writer(performance, warnings);
  writer.add_skeleton();
  writer.add_model(model_for(performance));
  if (content == GlbContent::Everything) writer.add_animation();
  writer.write(sink);
  if (performance.metres_per_unit != 1.0) {
    warnings.emplace_back("it keeps the clip's unit, and readers of glTF expect metres; --units m converts it");
  }
  if (performance.up != kYUp) {
    warnings.push_back("it is " + performance.up.name() + " up, and readers of glTF expect Y up; --up y turns it");
  }
}

}  // namespace mocapd
