#include "motion/clip.hpp"

#include <algorithm>
#include <utility>

namespace mocapd {

void Clip::sample_scales(Seconds time, std::span<Vec3> out) const {
  if (scales.empty()) return;
  const std::size_t count = skeleton.size();
  const FramePair pair(frame_at(time), scales.size() / count);
  for (JointIndex joint = 0; joint < count; ++joint) {
    const Vec3 before = scales[pair.before * count + joint];
    out[joint] = before + (scales[pair.after * count + joint] - before) * pair.t;
  }
}

Transform Clip::sample_world(Seconds time, JointIndex joint) const {
  Transform world = tracks.sample(frame_at(time), joint);
  for (joint = skeleton[joint].parent; joint != kNoJoint; joint = skeleton[joint].parent) {
    world = tracks.sample(frame_at(time), joint) * world;
  }
  return world;
}

Pose Clip::pose_at_frame(std::size_t frame) const {
  Pose pose = rest_pose(skeleton);
  tracks.sample(static_cast<double>(frame), pose);
  return pose;
}

std::vector<std::size_t> Clip::spread_frames(std::size_t count, std::size_t first) const {
  const std::size_t available = frames() - first;
  std::vector<std::size_t> chosen(std::min(count, available));
  for (std::size_t n = 0; n < chosen.size(); ++n) chosen[n] = first + n * available / chosen.size();
  return chosen;
}

Clip map_poses(const Clip& source, Skeleton skeleton, const std::function<void(const Pose& from, Pose& to)>& convert) {
  Tracks tracks(skeleton, source.frames());
  const CurveTransfer carry_curves(source.skeleton.curves, skeleton.curves);
  Pose from = rest_pose(source.skeleton);
  Pose to = rest_pose(skeleton);
  for (std::size_t frame = 0; frame < source.frames(); ++frame) {
    source.tracks.sample(static_cast<double>(frame), from);
    carry_curves(from.curves, to.curves);
    convert(from, to);
    tracks.write(frame, to);
  }
  return {std::move(skeleton), source.rate, std::move(tracks), {}};
}

Tracks tracks_from_world(const Skeleton& skeleton, std::size_t frames,
                         const std::function<void(std::size_t frame, Pose& world)>& make) {
  Tracks tracks(skeleton, frames);
  Pose world(skeleton.size());
  Pose local(skeleton.size());
  for (std::size_t frame = 0; frame < frames; ++frame) {
    make(frame, world);
    to_local(skeleton, world, local);
    tracks.write(frame, local);
  }
  return tracks;
}

}  // namespace mocapd
