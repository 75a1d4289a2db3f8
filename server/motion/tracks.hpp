#pragma once

#include <span>

#include "motion/pose.hpp"
#include "motion/track_table.hpp"

namespace mocapd {

class Prefetcher;

/// The local poses of a skeleton, frame after frame. A joint or a curve that never moves costs nothing for each frame.
class Tracks {
 public:
  Tracks() = default;

  /// Every frame must be written, in order, before any is read. After that any frame may be written again.
  Tracks(const Skeleton& skeleton, std::size_t frames);

  /// With room for every channel, for a reader that fills in the tables' rows on several threads.
  static Tracks with_open_rows(const Skeleton& skeleton, std::size_t frames);
  TrackTable<Quat>& rotations() { return rotations_; }
  TrackTable<Vec3>& positions() { return positions_; }
  /// Frees the room that such a reader turned out not to need.
  void drop_unchanging();

  std::size_t frames() const { return frames_; }
  std::size_t bytes() const { return rotations_.bytes() + positions_.bytes() + curves_.bytes(); }
  /// What `bytes` would be after `drop_unchanging`.
  std::size_t least_bytes() const { return rotations_.least_bytes() + positions_.least_bytes() + curves_.bytes(); }

  /// The joints that have position channels. Any other stays at its offset.
  std::span<const JointIndex> translated() const { return positions_.free(); }

  /// The curves whose values change.
  std::span<const std::size_t> moving_curves() const { return curves_.moving(); }

  /// To be called when the skeleton's offsets have changed.
  void take_offsets(const Skeleton& skeleton);

  /// Replaces each position of each translated joint with `change(joint, position)`.
  template <class Change>
  void change_positions(Change change) {
    for (const JointIndex joint : translated()) positions_.still()[joint] = change(joint, positions_.still()[joint]);
    const std::span<const JointIndex> moving = positions_.moving();
    for (std::size_t frame = 0; frame < frames_; ++frame) {
      for (std::size_t track = 0; track < moving.size(); ++track) {
        positions_.set(frame, track, change(moving[track], positions_.get(frame, track)));
      }
    }
  }

  /// A pose that has no curves leaves them at rest.
  void write(std::size_t frame, const Pose& pose);

  /// The pose at `frame`, which may be fractional and is clamped. Real-time safe; `pose` must have the right size.
  /// It gets the curves only if it has room for them.
  void sample(double frame, Pose& pose) const;

  /// The same for one joint.
  Transform sample(double frame, JointIndex joint) const;

  /// Starts to fetch what sampling that frame will read.
  void prefetch(double frame, Prefetcher& prefetcher) const;

 private:
  std::size_t frames_ = 0;
  TrackTable<Quat> rotations_;
  TrackTable<Vec3> positions_;
  TrackTable<float> curves_;
};

/// The two frames on either side of a fractional one.
struct FramePair {
  FramePair(double frame, std::size_t frames);

  std::size_t before = 0;
  std::size_t after = 0;
  float t = 0;  ///< 0 at `before`, 1 at `after`.
};

}  // namespace mocapd
