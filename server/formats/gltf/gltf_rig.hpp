#pragma once

#include <set>

#include "formats/gltf/gltf_curves.hpp"
#include "motion/pose.hpp"
#include "rig/mapping/humanoid_map.hpp"

namespace mocapd {

/// The skeleton among a glTF file's nodes.
///
/// A node's frame at rest may be turned and scaled, where a joint's is the world's own. So each joint's frame is its
/// node's, turned back by the rotation that this has at rest, and every scale goes into the offsets.
class GltfRig {
 public:
  explicit GltfRig(GltfSource& source);

  const Vrm& vrm() const { return vrm_; }
  const GltfNodes& nodes() const { return nodes_; }
  const GltfCurves& curves() const { return curves_; }
  const Skeleton& skeleton() const { return skeleton_; }

  /// The skins of the file's own scene.
  std::span<const tinygltf::Skin* const> skins() const { return skins_; }

  /// A VRM file's table, in which a bone that it lacks has no name. Empty for any other file.
  BoneOverrides humanoid() const;

  /// For each joint. Null unless the file is a VRM avatar.
  std::shared_ptr<const std::vector<NodeRest>> vrm_nodes() const;

  /// The joint that a node is, or else the nearest above it. kNoJoint if there is none.
  JointIndex joint_over(std::size_t node) const;
  bool is_joint(std::size_t node) const { return joint_of_[node] != kNoJoint; }

  /// Whether moving the node moves a joint.
  bool matters(std::size_t node) const { return matters_[node]; }

  /// What has to be worked out for each frame of an animation. Parents come first.
  struct MovingParts {
    std::vector<std::size_t> nodes;
    std::vector<JointIndex> joints;  ///< Those that may leave their rest, and those above them.
  };

  /// For an animation that moves these nodes, and scales these.
  MovingParts moving_parts(const std::vector<bool>& is_moved, std::vector<bool> is_scaled) const;

  /// The moving joints' local transforms when the nodes are posed so. False if one is too far away.
  bool pose(const std::vector<NodePose>& poses, const MovingParts& moving, Pose& local) const;

 private:
  void find_skins(const GltfSource& source);
  std::vector<bool> choose_joints(const GltfSource& source) const;
  void add_joint(GltfSource& source, std::size_t node, std::set<std::string>& names);
  void add_end_sites(const GltfSource& source);

  Vrm vrm_;
  GltfNodes nodes_;
  GltfCurves curves_;
  std::vector<const tinygltf::Skin*> skins_;

  std::vector<bool> matters_;
  std::vector<std::size_t> order_;  ///< The nodes that matter, parents first.
  std::vector<JointIndex> joint_of_;
  std::vector<std::size_t> node_of_;
  std::vector<glm::dquat> back_from_rest_;  ///< For each joint.
  Skeleton skeleton_;

  mutable std::vector<glm::dmat4> posed_nodes_;   ///< In the world.
  mutable std::vector<glm::dquat> posed_joints_;  ///< The same.
};

}  // namespace mocapd
