#pragma once

#include <memory>
#include <span>
#include <vector>

#include "motion/pose.hpp"

namespace mocapd {

/// The local poses of a skeleton, frame after frame.
///
/// A frame's rotations are four rows (every x, every y, every z, every w), which vector instructions read directly.
/// Positions are kept only for the joints that have position channels.
class Tracks {
 public:
  Tracks() = default;

  /// Every frame must be written before any is read. Different frames may be written from different threads.
  Tracks(const Skeleton& skeleton, std::size_t frames);

  std::size_t frames() const { return frames_; }
  std::size_t bytes() const;

  /// The joints whose positions are kept.
  std::span<const JointIndex> translated() const { return translated_; }

  /// To be called when the skeleton's offsets have changed.
  void take_offsets(const Skeleton& skeleton) { offsets_ = rest_pose(skeleton).positions; }

  void write(std::size_t frame, const Pose& pose);
  float* rotation_rows(std::size_t frame) { return &rotations_[frame * 4 * offsets_.size()]; }
  std::span<Vec3> positions(std::size_t frame);
  std::span<const Vec3> positions(std::size_t frame) const;

  /// The pose at `frame`, which may be fractional and is clamped. Real-time safe; `pose` must have the right size.
  void sample(double frame, Pose& pose) const;

  /// The same for one joint.
  Transform sample(double frame, JointIndex joint) const;

 private:
  const float* rotation_rows(std::size_t frame) const { return &rotations_[frame * 4 * offsets_.size()]; }
  Quat rotation(std::size_t frame, JointIndex joint) const;

  std::size_t frames_ = 0;
  std::vector<Vec3> offsets_;
  std::vector<JointIndex> translated_;  ///< In rising order.
  std::unique_ptr<float[]> rotations_;  // NOLINT(modernize-avoid-c-arrays): not zeroed, unlike a vector.
  std::vector<Vec3> positions_;
};

/// The two frames on either side of a fractional one.
struct FramePair {
  FramePair(double frame, std::size_t frames);

  std::size_t before = 0;
  std::size_t after = 0;
  float t = 0;  ///< 0 at `before`, 1 at `after`.
};

}  // namespace mocapd
