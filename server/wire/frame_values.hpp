#pragma once

#include "engine/pose_workspace.hpp"
#include "motion/channels.hpp"
#include "wire/projection.hpp"

namespace mocapd {

/// Turns a character's pose into the numbers of one format, joint after joint. It is immutable.
class FrameValues {
 public:
  FrameValues(const Skeleton& skeleton, const ViewOptions& options);

  const Projection& projection() const { return projection_; }
  std::size_t joints() const { return projection_.skeleton().size(); }
  bool packs_rotations() const { return packs_rotations_; }
  std::size_t count() const { return count_; }

  // Both are real-time safe.

  /// In the format's space, and in the options' axes and units. It lasts until the workspace is next used.
  const Pose& pose_of(PoseWorkspace& workspace) const;

  /// Writes `count` numbers for a result of `pose_of`. Packed rotations are left out.
  void write(const Pose& pose, PoseWorkspace& workspace, float* values) const;

 private:
  Format format_;
  bool packs_rotations_;
  Projection projection_;
  ChannelLayout channels_;
  std::size_t count_;
};

}  // namespace mocapd
