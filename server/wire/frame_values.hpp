#pragma once

#include "engine/pose_workspace.hpp"
#include "motion/channels.hpp"
#include "wire/projection.hpp"

namespace mocapd {

/// Turns a character's pose into the numbers of one format, joint after joint. The tick thread owns it.
class FrameValues {
 public:
  FrameValues(const Skeleton& skeleton, const ViewOptions& options);

  const Projection& projection() const { return projection_; }
  std::size_t joints() const { return projected_.size(); }
  std::size_t count() const { return count_; }

  // Both are real-time safe.

  /// In the format's space, and in the options' axes and units. It lasts until the next call.
  const Pose& pose_of(PoseWorkspace& workspace);

  /// Writes `count` numbers for a result of `pose_of`. Packed rotations are left out.
  void write(const Pose& pose, const Figure& figure, float* values);

 private:
  Format format_;
  bool packs_rotations_;
  Projection projection_;
  ChannelLayout channels_;
  std::size_t count_;
  Pose projected_;
  std::vector<Vec3> scales_;
};

}  // namespace mocapd
