#include "formats/gltf/gltf_rig.hpp"

#include <algorithm>
#include <utility>

#include <glm/gtc/type_ptr.hpp>

#include "formats/limits.hpp"
#include "motion/channels.hpp"
#include "support/text.hpp"
#include "trim.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kMostNodes = 100'000;

NodePose pose_of(const GltfDocument& document, const tinygltf::Node& node) {
  const auto fits = [](const std::vector<double>& numbers, std::size_t size) {
    return numbers.empty() || numbers.size() == size;
  };
  const bool has_no_rotation = node.rotation.size() == 4 && glm::length(glm::make_vec4(node.rotation.data())) < 1e-6;
  if (!fits(node.matrix, 16) || !fits(node.translation, 3) || !fits(node.rotation, 4) || !fits(node.scale, 3) ||
      has_no_rotation) {
    document.fail("the node " + in_quotes(node.name) +
                  " has a transform with too few or too many numbers, or a rotation of zeros");
  }
  NodePose pose;
  if (node.matrix.size() == 16) pose.matrix = glm::make_mat4(node.matrix.data());
  if (node.translation.size() == 3) pose.translation = glm::make_vec3(node.translation.data());
  if (const auto& q = node.rotation; q.size() == 4) pose.rotation = glm::normalize(glm::dquat(q[3], q[0], q[1], q[2]));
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

void find_world(const std::vector<NodePose>& nodes, const std::vector<JointIndex>& parents,
                const std::vector<std::size_t>& order, std::vector<glm::dmat4>& world) {
  for (const std::size_t node : order) {
    world[node] = parents[node] == kNoJoint ? matrix_of(nodes[node]) : world[parents[node]] * matrix_of(nodes[node]);
  }
}

/// The end site and the order of the channels, where mocapd wrote the file.
void read_own_extras(const tinygltf::Node& node, Joint& joint) {
  if (const tinygltf::Value& end = own_extra(node.extras, "end_site"); end.ArrayLen() == 3) {
    const auto part = [&](int n) {
      return std::clamp(end.Get(n).GetNumberAsDouble(), -limits::kLargestValue, limits::kLargestValue);
    };
    joint.end_site = Vec3(part(0), part(1), part(2));
  }
  for (const char axis : own_extra(node.extras, "order").Get<std::string>()) {
    if (axis >= 'X' && axis <= 'Z' && !joint.has(rotation_channel(axis - 'X'))) {
      joint.channels.push_back(rotation_channel(axis - 'X'));
    }
  }
}

}  // namespace

GltfRig::GltfRig(GltfDocument& document) {
  const std::size_t count = document->nodes.size();
  if (count > kMostNodes) document.fail(fmt::format("it has {} nodes, and the limit is {}", count, kMostNodes));
  find_parents(document);
  order_ = depth_first(parents_);
  if (order_.size() != count) document.fail("a node is among its own descendants");
  for (const tinygltf::Node& node : document->nodes) rest_.push_back(pose_of(document, node));
  rest_world_.resize(count);
  find_world(rest_, parents_, order_, rest_world_);
  posed_world_ = rest_world_;

  const std::vector<bool> chosen = choose_joints(document);
  joint_of_.assign(count, kNoJoint);
  matters_.assign(count, false);
  std::set<std::string> names;
  for (const std::size_t node : order_) {
    if (chosen[node]) add_joint(document, node, names);
  }
  if (skeleton_.size() == 0) document.fail("it has no skin and no animated node, so there is no skeleton to read");
  std::erase_if(order_, [&](std::size_t node) { return !matters_[node]; });
  if (order_.size() > 2 * limits::kJoints) document.fail("its joints hang from too many other nodes");
  add_end_sites(document);
}

void GltfRig::find_parents(const GltfDocument& document) {
  parents_.assign(document->nodes.size(), kNoJoint);
  for (std::size_t node = 0; node < parents_.size(); ++node) {
    for (const int child : document->nodes[node].children) {
      document.at(document->nodes, child, "node");
      if (std::exchange(parents_[static_cast<std::size_t>(child)], node) != kNoJoint) {
        document.fail(fmt::format("node {} has two parents", child));
      }
    }
  }
}

/// The joints of every skin, or else the animated nodes and the bare nodes below them; and whatever lies between those.
std::vector<bool> GltfRig::choose_joints(const GltfDocument& document) const {
  std::vector<bool> chosen(parents_.size());
  const auto choose = [&](int node) {
    document.at(document->nodes, node, "node");
    chosen[static_cast<std::size_t>(node)] = true;
  };
  for (const tinygltf::Skin& skin : document->skins) std::ranges::for_each(skin.joints, choose);
  const bool has_skin = std::ranges::find(chosen, true) != chosen.end();
  for (const tinygltf::Animation& animation : has_skin ? std::vector<tinygltf::Animation>() : document->animations) {
    for (const tinygltf::AnimationChannel& channel : animation.channels) {
      if (channel.target_node >= 0 && channel.target_path != "weights") choose(channel.target_node);
    }
  }

  std::vector<bool> is_below(parents_.size());
  for (const std::size_t node : order_) {
    is_below[node] = parents_[node] != kNoJoint && (chosen[parents_[node]] || is_below[parents_[node]]);
  }
  for (std::size_t n = order_.size(); n-- > 0;) {
    const std::size_t node = order_[n];
    const tinygltf::Node& source = document->nodes[node];
    if (!is_below[node]) continue;
    const bool is_tip = source.children.empty() && document->nodes[parents_[node]].children.size() == 1;
    if (!has_skin && !is_tip && source.mesh < 0 && source.camera < 0) chosen[node] = true;
    if (chosen[node]) chosen[parents_[node]] = true;
  }
  return chosen;
}

void GltfRig::add_joint(GltfDocument& document, std::size_t node, std::set<std::string>& names) {
  if (skeleton_.size() == limits::kJoints) {
    document.fail(fmt::format("there are more joints than the limit of {}", limits::kJoints));
  }
  const tinygltf::Node& source = document->nodes[node];
  const std::string wanted(trim(cut_to(printable(source.name), limits::kNameBytes - 16)));
  Joint joint{wanted.empty() ? fmt::format("node{}", node) : wanted,
              parents_[node] == kNoJoint ? kNoJoint : joint_of_[parents_[node]]};
  for (int copy = 2; !names.insert(joint.name).second; ++copy) {
    joint.name = fmt::format("{}_{}", wanted.empty() ? "node" : wanted, copy);
  }
  if (!wanted.empty() && joint.name != wanted) {
    document.warn("the name " + in_quotes(wanted) + " is taken, so a joint is called " + in_quotes(joint.name));
  }

  const glm::dvec3 above = joint.parent == kNoJoint ? glm::dvec3(0) : glm::dvec3(rest_world_[parents_[node]][3]);
  joint.offset = glm::dvec3(rest_world_[node][3]) - above;
  const Quat rotation = rigid_part(rest_world_[node]).rotation;
  if (!(glm::length(joint.offset) <= limits::kLargestValue) || !std::isfinite(glm::length(rotation))) {
    document.fail(fmt::format("the transform of node {} is too large", node));
  }
  read_own_extras(source, joint);
  gain_channels(joint, kRotationChannels);

  joint_of_[node] = skeleton_.size();
  node_of_.push_back(node);
  back_from_rest_.push_back(glm::conjugate(rotation));
  skeleton_.joints.push_back(std::move(joint));
  for (; node != kNoJoint && !matters_[node]; node = parents_[node]) matters_[node] = true;
}

/// A chain's last joint may have a bare node that marks its tip.
void GltfRig::add_end_sites(const GltfDocument& document) {
  for (JointIndex joint = 0; joint < skeleton_.size(); ++joint) {
    const std::vector<int>& children = document->nodes[node_of_[joint]].children;
    if (children.size() != 1 || skeleton_[joint].end_site) continue;
    const auto tip = static_cast<std::size_t>(children[0]);
    const Vec3 offset = rest_world_[tip][3] - rest_world_[node_of_[joint]][3];
    if (!matters_[tip] && document->nodes[tip].mesh < 0 && glm::length(offset) <= limits::kLargestValue) {
      skeleton_[joint].end_site = offset;
    }
  }
}

JointIndex GltfRig::joint_over(std::size_t node) const {
  for (std::size_t steps = 0; node != kNoJoint && steps < limits::kDepth; node = parents_[node], ++steps) {
    if (is_joint(node)) return joint_of_[node];
  }
  return kNoJoint;
}

void GltfRig::pose(const std::vector<NodePose>& nodes, Pose& world) const {
  find_world(nodes, parents_, order_, posed_world_);
  for (JointIndex joint = 0; joint < world.size(); ++joint) {
    const auto [position, rotation] = rigid_part(posed_world_[node_of_[joint]]);
    world.set(joint, {position, rotation * back_from_rest_[joint]});
  }
}

}  // namespace mocapd
