#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "motion/curves.hpp"
#include "motion/math.hpp"

namespace mocapd {

using JointIndex = std::size_t;
inline constexpr JointIndex kNoJoint = static_cast<JointIndex>(-1);

enum class Channel : std::uint8_t { Xposition, Yposition, Zposition, Xrotation, Yrotation, Zrotation };

constexpr bool is_rotation(Channel channel) { return channel >= Channel::Xrotation; }
constexpr int axis_of(Channel channel) { return static_cast<int>(channel) % 3; }
constexpr Channel position_channel(int axis) { return static_cast<Channel>(axis); }
constexpr Channel rotation_channel(int axis) { return static_cast<Channel>(axis + 3); }

/// As a BVH file spells it.
std::string_view name_of(Channel channel);

struct Joint {
  std::string name;
  JointIndex parent = kNoJoint;
  Vec3 offset{0};                 ///< From the parent, in the parent's frame.
  std::optional<Vec3> end_site;   ///< The tip of a chain, in this joint's frame.
  std::vector<Channel> channels;  ///< The ways in which it moves. Rotations multiply in this order.

  bool has(Channel channel) const;
  bool is_translated() const;
  bool is_rotated() const;
};

struct Model;
struct NodeRest;

/// The body that came with a skeleton, and how the skeleton's space has changed since.
struct Skin {
  std::shared_ptr<const Model> model;  ///< Null if none did.
  Quat turn = kNoRotation;
  float scale = 1;
  std::vector<JointIndex> joints;  ///< The skeleton's joint for each of the model's. Empty if they are in one order.
  std::shared_ptr<const std::vector<NodeRest>> vrm_nodes;  ///< For each joint of the file. Only a VRM avatar has them.

  JointIndex joint_for(std::size_t in_model) const { return joints.empty() ? in_model : joints[in_model]; }
};

/// Joints, parents first. There may be several roots.
struct Skeleton {
  std::vector<Joint> joints;

  /// The unit of the scale values that its clips carry, as a BVA file labels it. Empty if they carry none.
  std::string scale_label;
  Skin skin;
  std::vector<Curve> curves;  ///< Each has a name of its own.

  std::size_t size() const { return joints.size(); }
  const Joint& operator[](JointIndex joint) const { return joints[joint]; }
  Joint& operator[](JointIndex joint) { return joints[joint]; }

  std::optional<JointIndex> find(std::string_view name) const;
  std::vector<std::string> names() const;

  /// For each joint, its children in order.
  std::vector<std::vector<JointIndex>> children() const;

  /// True too when the two are the same joint.
  bool descends_from(JointIndex descendant, JointIndex ancestor) const;

  /// kNoJoint if they have different roots.
  JointIndex common_ancestor(JointIndex a, JointIndex b) const;

  /// From below `ancestor` down to `descendant`, which is included.
  std::vector<JointIndex> chain(JointIndex ancestor, JointIndex descendant) const;

  /// The length of that chain, which is the same in any pose.
  float chain_length(JointIndex ancestor, JointIndex descendant) const;
};

/// The indices of a forest, in the order in which a BVH file lists joints. Siblings keep their order.
std::vector<std::size_t> depth_first(const std::vector<JointIndex>& parents);

}  // namespace mocapd
