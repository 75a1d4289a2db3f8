#pragma once

#include <functional>
#include <span>
#include <vector>

#include "motion/seconds.hpp"
#include "motion/tracks.hpp"

namespace mocapd {

/// The one model of a capture, whatever its format: a skeleton and local tracks at a uniform rate.
struct Clip {
  Skeleton skeleton;
  double rate = 1;  ///< Frames a second.
  Tracks tracks;

  /// A BVA file's scale values, joint after joint: for every frame, or for one if they never change. Otherwise empty.
  std::vector<Vec3> scales;

  std::size_t frames() const { return tracks.frames(); }

  Seconds time_of(std::size_t frame) const { return Seconds(static_cast<double>(frame) / rate); }
  /// The frame, with its fraction, at a time.
  double frame_at(Seconds time) const { return time.count() * rate; }
  /// The time of the last frame. The first is at 0.
  Seconds duration() const { return time_of(frames() - 1); }

  /// About how much memory it takes, without its model.
  std::size_t bytes() const { return tracks.bytes() + scales.size() * sizeof(Vec3) + skeleton.size() * sizeof(Joint); }

  /// Real-time safe; `pose` must have the skeleton's size.
  void sample(Seconds time, Pose& pose) const { tracks.sample(frame_at(time), pose); }
  /// Starts to fetch what that will read.
  void prefetch(Seconds time, Prefetcher& prefetcher) const { tracks.prefetch(frame_at(time), prefetcher); }

  /// The scale values at a time. Real-time safe. It leaves `out` alone if the clip has none.
  void sample_scales(Seconds time, std::span<Vec3> out) const;

  /// One joint in the world, without sampling the joints that it does not hang from.
  Transform sample_world(Seconds time, JointIndex joint) const;

  Pose pose_at_frame(std::size_t frame) const;

  /// Up to `count` frames from `first` on, evenly spread, so that an estimate costs the same for any length.
  std::vector<std::size_t> spread_frames(std::size_t count, std::size_t first = 0) const;
};

/// `source` on `skeleton`, at the same rate and without scale values. `convert` makes each new pose from the old one.
/// The curves have been carried over by name when it is called.
Clip map_poses(const Clip& source, Skeleton skeleton, const std::function<void(const Pose& from, Pose& to)>& convert);

/// `make` fills in each frame's pose in the world.
Tracks tracks_from_world(const Skeleton& skeleton, std::size_t frames,
                         const std::function<void(std::size_t frame, Pose& world)>& make);

}  // namespace mocapd
