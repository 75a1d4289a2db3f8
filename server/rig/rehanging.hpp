#pragma once

#include <span>
#include <vector>

#include "motion/channel_gains.hpp"
#include "motion/clip.hpp"
#include "rig/mapping/humanoid_map.hpp"

namespace mocapd {

/// A file's joints in the tree of a body, where the file hangs some of them from controls or from other roots.
///
/// Retargeting, seams and inverse kinematics all need each bone to hang from the one before it, so they work on this
/// tree. Subscribers and written files get the file's own. A joint is in the same place in the world in both.
class Rehanging {
 public:
  Rehanging(const Skeleton& in_file, std::span<const Attachment> attachments);

  /// With each attached joint under its anchor. Parents come first, so the order may not be the file's.
  const Skeleton& skeleton() const { return skeleton_; }

  /// For each of the file's joints, its index in `skeleton`; and the other way round.
  std::span<const JointIndex> body_indices() const { return body_indices_; }
  std::span<const JointIndex> file_indices() const { return file_indices_; }

  /// These take a local pose or a clip of the file's tree.
  Pose to_body(const Skeleton& in_file, const Pose& pose) const;
  Clip to_body(const Clip& clip) const;

  /// Turns a local pose of the body's tree into one of the file's. Real-time safe; `scratch` must have its size.
  void to_file(Pose& pose, Pose& scratch) const;

  /// Gives the file's skeleton the channels that its attached joints need in order to follow their anchors.
  void add_channels(ChannelGains& in_file) const;

 private:
  Skeleton skeleton_;
  std::vector<JointIndex> body_indices_;
  std::vector<JointIndex> file_indices_;
  std::vector<JointIndex> file_parents_;  ///< For each of the file's joints, its parent there, as a body index.
};

}  // namespace mocapd
