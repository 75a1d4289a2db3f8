#pragma once

#include <optional>
#include <set>

#include "formats/gltf/gltf_document.hpp"
#include "motion/model.hpp"

namespace mocapd {

/// A node's transform from its parent.
struct NodePose {
  glm::dvec3 translation{0};
  glm::dquat rotation{1, 0, 0, 0};
  glm::dvec3 scale{1};
  std::optional<glm::dmat4> matrix;  ///< In place of the three, for a node that nothing animates.
};

/// The skeleton among a glTF file's nodes.
///
/// A node's frame at rest may be turned and scaled, where a joint's is the world's own. So each joint's frame is its
/// node's, turned back by the rotation that this has at rest, and every scale goes into the offsets.
class GltfRig {
 public:
  explicit GltfRig(GltfDocument& document);

  const Skeleton& skeleton() const { return skeleton_; }
  const std::vector<NodePose>& rest() const { return rest_; }
  const glm::dmat4& rest_in_world(std::size_t node) const { return rest_world_[node]; }

  /// The joint that a node is, or else the nearest above it. kNoJoint if there is none.
  JointIndex joint_over(std::size_t node) const;
  bool is_joint(std::size_t node) const { return joint_of_[node] != kNoJoint; }

  /// Whether moving the node moves a joint.
  bool matters(std::size_t node) const { return matters_[node]; }

  /// The joints in the world, when the nodes are posed so.
  void pose(const std::vector<NodePose>& nodes, Pose& world) const;

 private:
  void find_parents(const GltfDocument& document);
  std::vector<bool> choose_joints(const GltfDocument& document) const;
  void add_joint(GltfDocument& document, std::size_t node, std::set<std::string>& names);
  void add_end_sites(const GltfDocument& document);

  std::vector<JointIndex> parents_;  ///< Of each node.
  std::vector<std::size_t> order_;   ///< The nodes that matter, parents first.
  std::vector<bool> matters_;
  std::vector<NodePose> rest_;
  std::vector<glm::dmat4> rest_world_;
  mutable std::vector<glm::dmat4> posed_world_;
  std::vector<JointIndex> joint_of_;
  std::vector<std::size_t> node_of_;
  std::vector<Quat> back_from_rest_;  ///< For each joint.
  Skeleton skeleton_;
};

/// Every mesh that the skeleton moves. Null if there is none.
std::shared_ptr<const Model> read_gltf_model(GltfDocument& document, const GltfRig& rig);

}  // namespace mocapd
