#include "rig/rehanging.hpp"

#include <cassert>

#include "motion/channels.hpp"

namespace mocapd {

Rehanging::Rehanging(const Skeleton& in_file, std::span<const Attachment> attachments)
    : skeleton_{.scale_label = in_file.scale_label, .skin = in_file.skin, .curves = in_file.curves},
      body_indices_(in_file.size()) {
  std::vector<JointIndex> parents;
  parents.reserve(in_file.size());
  for (const Joint& joint : in_file.joints) parents.push_back(joint.parent);
  for (const auto& [joint, anchor] : attachments) parents[joint] = anchor;
  file_indices_ = depth_first(parents);
  assert(file_indices_.size() == in_file.size() && "a joint is attached to one that hangs from it");

  const Pose rest = to_world(in_file, rest_pose(in_file));
  for (const JointIndex index : file_indices_) {
    body_indices_[index] = skeleton_.size();
    Joint& joint = skeleton_.joints.emplace_back(in_file[index]);
    if (parents[index] != joint.parent) {
      joint.offset = rest.positions[index] - rest.positions[parents[index]];
      gain_channels(joint, kRotationChannels);
      gain_channels(joint, kPositionChannels);
    }
    if (parents[index] != kNoJoint) joint.parent = body_indices_[parents[index]];
  }
  for (const Joint& joint : in_file.joints) {
    file_parents_.push_back(joint.parent == kNoJoint ? kNoJoint : body_indices_[joint.parent]);
  }
  skeleton_.skin.joints = body_indices_;
}

Pose Rehanging::to_body(const Skeleton& in_file, const Pose& pose) const {
  const Pose file_world = to_world(in_file, pose);
  Pose world(pose.size());
  for (JointIndex joint = 0; joint < pose.size(); ++joint) world.set(body_indices_[joint], file_world[joint]);
  Pose local = pose;  // For its curves.
  to_local(skeleton_, world, local);
  return local;
}

Clip Rehanging::to_body(const Clip& clip) const {
  return map_poses(clip, skeleton_, [&](const Pose& from, Pose& to) { to = to_body(clip.skeleton, from); });
}

void Rehanging::to_file(Pose& pose, Pose& scratch) const {
  Pose& world = scratch;
  to_world(skeleton_, pose, world);
  for (JointIndex joint = 0; joint < pose.size(); ++joint) {
    const JointIndex parent = file_parents_[joint];
    const Transform own = world[body_indices_[joint]];
    pose.set(joint, parent == kNoJoint ? own : inverse(world[parent]) * own);
  }
}

void Rehanging::add_channels(ChannelGains& in_file) const {
  for (JointIndex joint = 0; joint < file_parents_.size(); ++joint) {
    if (file_parents_[joint] == skeleton_[body_indices_[joint]].parent) continue;
    in_file.gain(joint, kRotationChannels);
    in_file.gain(joint, kPositionChannels);
  }
}

}  // namespace mocapd
