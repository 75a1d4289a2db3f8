#include "formats/gltf/gltf_nodes.hpp"

#include <algorithm>
#include <utility>

#include <glm/gtc/type_ptr.hpp>

#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kMostNodes = 100'000;

NodePose pose_of(const GltfSource& source, const tinygltf::Node& node) {
  const auto fits = [](const std::vector<double>& numbers, std::size_t size) {
    return numbers.empty() || numbers.size() == size;
  };
  const bool has_no_rotation = node.rotation.size() == 4 && glm::length(glm::make_vec4(node.rotation.data())) < 1e-6;
  if (!fits(node.matrix, 16) || !fits(node.translation, 3) || !fits(node.rotation, 4) || !fits(node.scale, 3) ||
      has_no_rotation) {
    source.fail("the node " + in_quotes(node.name) +
                " has a transform with too few or too many numbers, or a rotation of zeros");
  }
  NodePose pose;
  if (node.matrix.size() == 16) pose.matrix = glm::make_mat4(node.matrix.data());
  if (node.translation.size() == 3) pose.translation = glm::make_vec3(node.translation.data());
  if (node.rotation.size() == 4) pose.rotation = unit_rotation(node.rotation);
  if (node.scale.size() == 3) pose.scale = glm::make_vec3(node.scale.data());
  return pose;
}

glm::dmat4 matrix_of(const NodePose& pose) {
  if (pose.matrix) return *pose.matrix;
  glm::dmat4 matrix = glm::mat4_cast(pose.rotation);
  for (int axis = 0; axis < 3; ++axis) matrix[axis] *= pose.scale[axis];
  matrix[3] = {pose.translation, 1};
  return matrix;
}

}  // namespace

GltfNodes::GltfNodes(GltfSource& source, bool turns_about) {
  const std::size_t count = source->nodes.size();
  if (count > kMostNodes) source.fail(fmt::format("it has {} nodes, and the limit is {}", count, kMostNodes));
  find_parents(source);
  order_ = depth_first(parents_);
  if (order_.size() != count) source.fail("a node is among its own descendants");
  find_shown(source);

  if (turns_about) above_roots_[0][0] = above_roots_[2][2] = -1;
  for (const tinygltf::Node& node : source->nodes) rest_.push_back(pose_of(source, node));
  rest_world_.resize(count);
  find_world(rest_, order_, rest_world_);
}

void GltfNodes::find_parents(const GltfSource& source) {
  parents_.assign(source->nodes.size(), kNoJoint);
  for (std::size_t node = 0; node < parents_.size(); ++node) {
    for (const int child : source->nodes[node].children) {
      source.at(source->nodes, child, "node");
      if (std::exchange(parents_[static_cast<std::size_t>(child)], node) != kNoJoint) {
        source.fail(fmt::format("node {} has two parents", child));
      }
    }
  }
}

void GltfNodes::find_shown(GltfSource& source) {
  is_shown_.assign(size(), true);
  const auto set_roots = [&](const tinygltf::Scene& scene, bool is_shown) {
    for (const int root : scene.nodes) {
      source.at(source->nodes, root, "node");
      is_shown_[static_cast<std::size_t>(root)] = is_shown;
    }
  };
  if (source->scenes.size() > 1) {
    for (const tinygltf::Scene& scene : source->scenes) set_roots(scene, false);
    set_roots(source.at(source->scenes, std::max(source->defaultScene, 0), "scene"), true);
  }
  for (const std::size_t node : order_) {
    if (parents_[node] != kNoJoint) is_shown_[node] = is_shown_[parents_[node]];
    if (is_shown_[node]) shown_.push_back(node);
  }
  if (shown_.size() < size()) source.warn("it has several scenes, and only the one that it opens with is read");
}

void GltfNodes::find_world(const std::vector<NodePose>& poses, std::span<const std::size_t> order,
                           std::vector<glm::dmat4>& world) const {
  for (const std::size_t node : order) {
    world[node] = (parents_[node] == kNoJoint ? above_roots_ : world[parents_[node]]) * matrix_of(poses[node]);
  }
}

glm::dquat rotation_of(const glm::dmat4& matrix) {
  glm::dmat3 axes(matrix);
  const double volume = glm::determinant(axes);
  if (!(std::abs(volume) > 1e-200)) return {1, 0, 0, 0};
  for (int axis = 0; axis < 3; ++axis) axes[axis] = glm::normalize(axes[axis]) * (volume < 0 ? -1.0 : 1.0);
  return glm::normalize(glm::quat_cast(axes));
}

}  // namespace mocapd
