#include "formats/gltf/gltf_rig.hpp"

#include <algorithm>
#include <utility>

#include "formats/limits.hpp"
#include "motion/channels.hpp"
#include "motion/node_rest.hpp"
#include "support/text.hpp"
#include "trim.hpp"

namespace mocapd {
namespace {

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

/// Whether it stretches one way more than another, beyond the rounding of floats.
bool is_uneven(const glm::dmat3& axes) {
  const glm::dmat3 squares = glm::transpose(axes) * axes;
  const glm::dmat3 excess = squares - glm::dmat3(squares[0][0]);
  return !(glm::length(excess[0]) + glm::length(excess[1]) + glm::length(excess[2]) <= 1e-5 * squares[0][0]);
}

/// Exporters add a node at the end of each chain, to give its last bone a length.
bool is_named_as_tip(const std::string& name) {
  const JointName words(name);
  return words.stem.empty() || words.has_any_word_of({"end", "tip", "nub", "leaf", "site", "endsite", "top", "node"});
}

/// The nodes on show whose morph weights are animated, or else those whose transforms are.
std::vector<bool> animated_nodes(const GltfSource& source, const GltfNodes& nodes, bool by_weights) {
  std::vector<bool> animated(nodes.size());
  for (const tinygltf::Animation& animation : source->animations) {
    for (const tinygltf::AnimationChannel& channel : animation.channels) {
      if (channel.target_node < 0 || (channel.target_path == "weights") != by_weights) continue;
      source.at(source->nodes, channel.target_node, "node");
      const auto node = static_cast<std::size_t>(channel.target_node);
      animated[node] = nodes.is_shown(node);
    }
  }
  return animated;
}

}  // namespace

GltfRig::GltfRig(GltfSource& source)
    : vrm_(read_vrm(source)),
      nodes_(source, vrm_.faces_minus_z),
      curves_(source, nodes_, vrm_),
      matters_(nodes_.size()),
      joint_of_(nodes_.size(), kNoJoint),
      skeleton_{.curves = curves_.all()},
      posed_nodes_(nodes_.rest_in_world()) {
  find_skins(source);
  const std::vector<bool> chosen = choose_joints(source);
  std::set<std::string> names;
  for (const std::size_t node : nodes_.in_order()) {
    if (chosen[node]) add_joint(source, node, names);
  }
  if (skeleton_.size() == 0) source.fail("it has no skin and no animated node, so there is no skeleton to read");
  std::ranges::copy_if(nodes_.in_order(), std::back_inserter(order_), [&](std::size_t node) { return matters_[node]; });
  if (order_.size() > 2 * limits::kJoints) source.fail("its joints hang from too many other nodes");
  add_end_sites(source);
  posed_joints_.resize(skeleton_.size());
}

void GltfRig::find_skins(const GltfSource& source) {
  std::set<int> worn;
  for (const std::size_t node : nodes_.shown()) worn.insert(source->nodes[node].skin);
  for (std::size_t index = 0; index < source->skins.size(); ++index) {
    const tinygltf::Skin& skin = source->skins[index];
    bool is_shown = worn.contains(static_cast<int>(index));
    for (const int joint : skin.joints) {
      source.at(source->nodes, joint, "node");
      is_shown = is_shown || nodes_.is_shown(static_cast<std::size_t>(joint));
    }
    if (is_shown) skins_.push_back(&skin);
  }
}

/// The joints of the skins and the bones of a VRM, or else the animated nodes and the bare nodes below them; and
/// whatever lies between those.
std::vector<bool> GltfRig::choose_joints(const GltfSource& source) const {
  std::vector<bool> chosen(nodes_.size());
  const auto has_any = [&] { return std::ranges::find(chosen, true) != chosen.end(); };
  for (const tinygltf::Skin* skin : skins_) {
    for (const int node : skin->joints) chosen[static_cast<std::size_t>(node)] = true;
  }
  for (const auto& [bone, node] : vrm_.bones) chosen[static_cast<std::size_t>(node)] = true;
  const bool is_told = has_any();
  if (!is_told) chosen = animated_nodes(source, nodes_, false);
  // A face that has only morph targets hangs from its own node.
  if (!has_any()) chosen = animated_nodes(source, nodes_, true);

  std::vector<bool> is_below(nodes_.size());
  for (const std::size_t node : nodes_.in_order()) {
    const std::size_t parent = nodes_.parent(node);
    is_below[node] = parent != kNoJoint && (chosen[parent] || is_below[parent]);
  }
  for (std::size_t n = nodes_.size(); n-- > 0;) {
    const std::size_t node = nodes_.in_order()[n];
    if (!is_below[node]) continue;
    const tinygltf::Node& own = source->nodes[node];
    const bool is_tip =
        own.children.empty() && source->nodes[nodes_.parent(node)].children.size() == 1 && is_named_as_tip(own.name);
    if (!is_told && !is_tip && own.mesh < 0 && own.camera < 0) chosen[node] = true;
    if (chosen[node]) chosen[nodes_.parent(node)] = true;
  }
  return chosen;
}

void GltfRig::add_joint(GltfSource& source, std::size_t node, std::set<std::string>& names) {
  if (skeleton_.size() == limits::kJoints) {
    source.fail(fmt::format("there are more joints than the limit of {}", limits::kJoints));
  }
  const tinygltf::Node& own = source->nodes[node];
  const std::string wanted(trim(cut_to(printable(own.name), limits::kNameBytes - 16)));
  Joint joint{wanted.empty() ? fmt::format("node{}", node) : wanted,
              nodes_.parent(node) == kNoJoint ? kNoJoint : joint_of_[nodes_.parent(node)]};
  for (int copy = 2; !names.insert(joint.name).second; ++copy) {
    joint.name = fmt::format("{}_{}", wanted.empty() ? "node" : wanted, copy);
  }
  if (!wanted.empty() && joint.name != wanted) {
    source.warn("the name " + in_quotes(wanted) + " is taken, so a joint is called " + in_quotes(joint.name));
  }

  const glm::dvec3 above =
      joint.parent == kNoJoint ? glm::dvec3(0) : glm::dvec3(nodes_.rest_in_world()[nodes_.parent(node)][3]);
  joint.offset = glm::dvec3(nodes_.rest_in_world()[node][3]) - above;
  const glm::dquat rotation = rotation_of(nodes_.rest_in_world()[node]);
  if (!(glm::length(joint.offset) <= limits::kLargestValue) || !std::isfinite(glm::length(rotation))) {
    source.fail(fmt::format("the transform of node {} is too large", node));
  }
  read_own_extras(own, joint);
  gain_channels(joint, kRotationChannels);

  joint_of_[node] = skeleton_.size();
  node_of_.push_back(node);
  back_from_rest_.push_back(glm::conjugate(rotation));
  skeleton_.joints.push_back(std::move(joint));
  for (; node != kNoJoint && !matters_[node]; node = nodes_.parent(node)) matters_[node] = true;
}

/// A chain's last joint may have a bare node that marks its tip.
void GltfRig::add_end_sites(const GltfSource& source) {
  for (JointIndex joint = 0; joint < skeleton_.size(); ++joint) {
    const std::vector<int>& children = source->nodes[node_of_[joint]].children;
    if (children.size() != 1 || skeleton_[joint].end_site) continue;
    const auto tip = static_cast<std::size_t>(children[0]);
    const Vec3 offset = nodes_.rest_in_world()[tip][3] - nodes_.rest_in_world()[node_of_[joint]][3];
    if (!matters_[tip] && source->nodes[tip].mesh < 0 && glm::length(offset) <= limits::kLargestValue) {
      skeleton_[joint].end_site = offset;
    }
  }
}

JointIndex GltfRig::joint_over(std::size_t node) const {
  for (std::size_t steps = 0; node != kNoJoint && steps < limits::kDepth; node = nodes_.parent(node), ++steps) {
    if (is_joint(node)) return joint_of_[node];
  }
  return kNoJoint;
}

BoneOverrides GltfRig::humanoid() const {
  BoneOverrides table;
  if (vrm_.bones.empty()) return table;
  for (const Bone& bone : all_bones()) table[bone.name()] = "";
  for (const auto& [bone, node] : vrm_.bones) table[bone] = skeleton_[joint_of_[static_cast<std::size_t>(node)]].name;
  return table;
}

std::shared_ptr<const std::vector<NodeRest>> GltfRig::vrm_nodes() const {
  if (vrm_.bones.empty() || vrm_.is_animation) return nullptr;
  // Engines turn each node's own axes along with a VRM 0 figure, so a node that has no rotation still has none.
  glm::dmat4 own_axes(1);
  if (vrm_.faces_minus_z) own_axes[0][0] = own_axes[2][2] = -1;
  const auto frame_of = [&](std::size_t node) {
    return node == kNoJoint ? glm::dmat4(1) : nodes_.rest_in_world()[node] * own_axes;
  };
  std::vector<NodeRest> rests;
  rests.reserve(node_of_.size());
  for (const std::size_t node : node_of_) {
    const glm::dmat4 parent = frame_of(nodes_.parent(node));
    const glm::dmat4 to_parent = glm::inverse(parent);
    const glm::dmat4 own = frame_of(node);
    rests.push_back({Quat(rotation_of(own)), Quat(rotation_of(parent)), Vec3(to_parent * own[3]), to_parent});
  }
  return std::make_shared<const std::vector<NodeRest>>(std::move(rests));
}

GltfRig::MovingParts GltfRig::moving_parts(const std::vector<bool>& is_moved, std::vector<bool> is_scaled) const {
  // Under a scale that changes or is uneven, a joint may move from its parent with no keys of its own.
  for (const std::size_t node : order_) {
    const std::size_t parent = nodes_.parent(node);
    is_scaled[node] =
        is_scaled[node] || (parent != kNoJoint && is_scaled[parent]) || is_uneven(nodes_.rest_in_world()[node]);
  }
  std::vector<bool> is_needed(nodes_.size());
  for (JointIndex joint = 0; joint < skeleton_.size(); ++joint) {
    std::size_t node = node_of_[joint];
    if (!is_moved[node] && !is_scaled[node] && skeleton_[joint].parent != kNoJoint) continue;
    for (; node != kNoJoint && !is_needed[node]; node = nodes_.parent(node)) is_needed[node] = true;
  }

  MovingParts moving;
  for (const std::size_t node : order_) {
    if (is_needed[node]) moving.nodes.push_back(node);
    if (is_needed[node] && is_joint(node)) moving.joints.push_back(joint_of_[node]);
  }
  return moving;
}

bool GltfRig::pose(const std::vector<NodePose>& poses, const MovingParts& moving, Pose& local) const {
  // In doubles, a joint that does not move from its parent comes out the same in every frame.
  nodes_.find_world(poses, moving.nodes, posed_nodes_);
  for (const JointIndex joint : moving.joints) {
    const glm::dmat4& world = posed_nodes_[node_of_[joint]];
    glm::dvec3 position = world[3];
    glm::dquat rotation = posed_joints_[joint] = rotation_of(world) * back_from_rest_[joint];
    if (!(glm::length(position) + glm::length(rotation) <= limits::kLargestValue)) return false;
    if (const JointIndex parent = skeleton_[joint].parent; parent != kNoJoint) {
      const glm::dquat back = glm::conjugate(posed_joints_[parent]);
      position = back * (position - glm::dvec3(posed_nodes_[node_of_[parent]][3]));
      rotation = back * rotation;
    }
    local.set(joint, {position, Quat(rotation)});
  }
  return true;
}

}  // namespace mocapd
