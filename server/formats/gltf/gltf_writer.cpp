#include <algorithm>
#include <ostream>
#include <utility>

#include "formats/gltf/gltf.hpp"
#include "formats/gltf/gltf_model_writer.hpp"
#include "formats/model_files.hpp"
#include "motion/channels.hpp"
#include "support/error.hpp"

namespace mocapd {
namespace {

using tinygltf::Value;

constexpr std::size_t kLargestGlb = std::size_t{4000} << 20U;  ///< Its lengths have 32 bits.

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

/// Adds a node for each joint, in the skeleton's order, and then one above them all. Returns the first.
int add_skeleton(GlbBuilder& glb, const Skeleton& skeleton, const std::string& name) {
  const std::size_t first = glb->nodes.size();
  glb->nodes.resize(first + skeleton.size() + 1);
  glb->nodes.back().name = name;
  glb->scenes[0].nodes.push_back(static_cast<int>(first + skeleton.size()));
  for (JointIndex index = 0; index < skeleton.size(); ++index) {
    const Joint& joint = skeleton[index];
    tinygltf::Node& node = glb->nodes[first + index];
    node.name = joint.name;
    node.translation = {joint.offset.x, joint.offset.y, joint.offset.z};
    glb->nodes[first + std::min(joint.parent, skeleton.size())].children.push_back(static_cast<int>(first + index));

    std::string order;
    for (const int axis : rotation_order(joint)) order += static_cast<char>('X' + axis);
    Value::Object extras{{"order", Value(order)}};
    if (const auto& end = joint.end_site) {
      extras["end_site"] = Value(Value::Array{Value(double{end->x}), Value(double{end->y}), Value(double{end->z})});
    }
    node.extras = own_extras(std::move(extras));
  }
  return static_cast<int>(first);
}

/// A performance's frames, as a list of keys for each thing that moves.
struct AnimationKeys {
  AnimationKeys(const Performance& performance, std::span<const MorphedNode> morphed)
      : rotations(performance.skeleton.size(), std::vector<glm::vec4>(performance.frames)),
        positions(performance.skeleton.size()),
        weights(morphed.size()) {
    performance.for_each_frame([&](std::size_t index, const PerformedFrame& frame) {
      times.push_back(static_cast<float>(static_cast<double>(index) / performance.rate));
      add_joints(performance.skeleton, index, frame);
      for (std::size_t node = 0; node < morphed.size(); ++node) {
        for (const std::size_t curve : morphed[node].curves) weights[node].push_back(frame.pose.curves.at(curve));
      }
    });
  }

  void add_joints(const Skeleton& skeleton, std::size_t index, const PerformedFrame& frame) {
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
      const Quat q = glm::normalize(frame.pose.rotations[joint]);
      const glm::vec4 key(q.x, q.y, q.z, q.w);  // It stays on one side, for readers that blend the four numbers.
      rotations[joint][index] = index > 0 && glm::dot(key, rotations[joint][index - 1]) < 0 ? -key : key;
      const bool is_root = skeleton[joint].parent == kNoJoint;
      if (is_root || skeleton[joint].is_translated()) {
        positions[joint].push_back(frame.pose.positions[joint] + (is_root ? Vec3(frame.origin) : Vec3(0)));
      }
    }
  }

  std::vector<float> times;
  std::vector<std::vector<glm::vec4>> rotations;
  std::vector<std::vector<Vec3>> positions;  ///< None for a joint that stays at its offset.
  std::vector<std::vector<float>> weights;   ///< For each morphed node, frame after frame.
};

/// Adds its channels to the file's one animation.
void add_animation(GlbBuilder& glb, const Performance& performance, int first_joint,
                   std::span<const MorphedNode> morphed) {
  std::size_t frame_bytes = sizeof(float) + performance.skeleton.size() * (sizeof(Vec3) + sizeof(Quat));
  for (const MorphedNode& node : morphed) frame_bytes += node.curves.size() * sizeof(float);
  if (glb->buffers[0].data.size() + performance.frames * frame_bytes > kLargestGlb) {
    throw InputError(Fault::Limit, "it would be too long for a .glb file");
  }
  AnimationKeys keys(performance, morphed);
  if (std::ranges::adjacent_find(keys.times) != keys.times.end()) {
    throw InputError(Fault::Limit, "it is too long for glTF's times to tell its frames apart");
  }

  tinygltf::Animation& animation = glb->animations.empty() ? glb->animations.emplace_back() : glb->animations[0];
  animation.name = "Take";
  animation.extras = own_extras({{"rate", Value(performance.rate)}});
  glb->buffers[0].data.reserve(glb->buffers[0].data.size() + performance.frames * frame_bytes);
  const int times = glb.add_times(keys.times);
  // Each list is freed once it is in the buffer.
  const auto add_channel = [&](int node, const char* property, auto& values, int type) {
    if (!values.empty()) glb.add_channel(node, property, times, glb.add_accessor(std::exchange(values, {}), type));
  };
  for (JointIndex joint = 0; joint < performance.skeleton.size(); ++joint) {
    add_channel(first_joint + static_cast<int>(joint), "translation", keys.positions[joint], TINYGLTF_TYPE_VEC3);
    add_channel(first_joint + static_cast<int>(joint), "rotation", keys.rotations[joint], TINYGLTF_TYPE_VEC4);
  }
  for (std::size_t n = 0; n < morphed.size(); ++n) {
    add_channel(morphed[n].node, "weights", keys.weights[n], TINYGLTF_TYPE_SCALAR);
  }
}

}  // namespace

void write_glb(const Performance& performance, GlbContent content, const Sink& sink,
               std::vector<std::string>& warnings) {
  const NamedPerformance figure{"Armature", performance};
  write_glb({&figure, 1}, content, sink, warnings);
}

void write_glb(std::span<const NamedPerformance> figures, GlbContent content, const Sink& sink,
               std::vector<std::string>& warnings) {
  const Performance& performance = figures.front().performance;
  GlbBuilder glb;
  glb->asset.generator = "mocapd " MOCAPD_VERSION;
  glb->asset.extras = own_extras({{"metres_per_unit", Value(performance.metres_per_unit.value_or(0))}});
  for (const auto& [name, figure] : figures) {
    const int first_joint = add_skeleton(glb, figure.skeleton, name);
    const std::vector<MorphedNode> morphed =
        add_model(glb, first_joint, model_for(figure), figure.skeleton.curves, warnings);
    if (content == GlbContent::Everything) add_animation(glb, figure, first_joint, morphed);
  }

  SinkBuffer buffer(sink);
  std::ostream stream(&buffer);
  stream.exceptions(std::ios::badbit);
  glb.write(stream);

  if (performance.metres_per_unit != 1.0) {
    warnings.emplace_back("it keeps the clip's unit, and readers of glTF expect metres; --units m converts it");
  }
  if (performance.up != kYUp) {
    warnings.push_back("it is " + performance.up.name() + " up, and readers of glTF expect Y up; --up y turns it");
  }
}

}  // namespace mocapd
