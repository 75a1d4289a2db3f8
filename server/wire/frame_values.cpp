#include "wire/frame_values.hpp"

#include <cstring>

#include "motion/kernels.hpp"

namespace mocapd {
namespace {

/// A position, three angles and a scale.
constexpr std::size_t kSegmentValues = 9;

std::size_t count_values(const ViewOptions& options, std::size_t joints, const ChannelLayout& channels) {
  if (options.format == Format::Channels) return channels.width();
  if (options.format == Format::Segments) return joints * kSegmentValues;
  return joints * (options.packed_rotations ? 3 : 7);
}

void write_transforms(const Pose& pose, float* values) {
  for (JointIndex joint = 0; joint < pose.size(); ++joint) {
    const Vec3& p = pose.positions[joint];
    const Quat& q = pose.rotations[joint];
    for (const float value : {p.x, p.y, p.z, q.x, q.y, q.z, q.w}) *values++ = value;
  }
}

void write_segments(const Pose& world, std::span<const Vec3> scales, float* values) {
  for (JointIndex joint = 0; joint < world.size(); ++joint) {
    std::memcpy(values + kSegmentValues * joint, &world.positions[joint], sizeof(Vec3));
    std::memcpy(values + kSegmentValues * joint + 6, &scales[joint], sizeof(Vec3));
  }
  kernels::zxy_degrees(world.rotations, values + 3, kSegmentValues);
}

}  // namespace

FrameValues::FrameValues(const Skeleton& skeleton, const ViewOptions& options)
    : format_(options.format),
      packs_rotations_(options.packed_rotations),
      projection_(skeleton, options),
      channels_(projection_.skeleton()),
      count_(count_values(options, projection_.skeleton().size(), channels_)),
      projected_(projection_.skeleton().size()),
      scales_(projected_.size()) {}

const Pose& FrameValues::pose_of(PoseWorkspace& workspace) {
  const Pose& local = workspace.figure().pose;
  const bool in_world = format_ == Format::Segments || format_ == Format::World;
  if (projection_.is_identity()) return in_world ? workspace.world() : local;
  if (in_world) {
    projection_.world(workspace.world(), projected_);
  } else {
    projection_.local(local, projection_.skips_parents() ? workspace.world() : local, projected_);
  }
  return projected_;
}

void FrameValues::write(const Pose& pose, const Figure& figure, float* values) {
  if (format_ == Format::Channels) return channels_.wrapped_row(pose, {values, count_});
  if (format_ == Format::Segments) {
    if (!projection_.is_identity()) projection_.scales(figure.scales, scales_);
    return write_segments(pose, projection_.is_identity() ? figure.scales : scales_, values);
  }
  if (!packs_rotations_) return write_transforms(pose, values);
  std::memcpy(values, pose.positions.data(), count_ * sizeof(float));
}

}  // namespace mocapd
