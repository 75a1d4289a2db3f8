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
  const Quat* rotation = pose.rotations.data();
  for (const Vec3& position : pose.positions) {
    std::memcpy(values, &position, sizeof(Vec3));
    std::memcpy(values + 3, rotation++, sizeof(Quat));
    values += 7;
  }
}

void write_segments(const Pose& world, std::span<const Vec3> scales, float* values) {
  const std::span<const Vec3> positions = world.positions;
  for (JointIndex joint = 0; joint < positions.size(); ++joint) {
    std::memcpy(values + kSegmentValues * joint, &positions[joint], sizeof(Vec3));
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
      count_(count_values(options, projection_.skeleton().size(), channels_)) {}

const Pose& FrameValues::pose_of(PoseWorkspace& workspace) const {
  const Pose& local = workspace.figure().pose;
  const bool in_world = format_ == Format::Segments || format_ == Format::World;
  if (projection_.is_identity()) return in_world ? workspace.world() : local;
  Pose& projected = workspace.projected(joints());
  if (in_world) {
    projection_.world(workspace.world(), projected);
  } else {
    projection_.local(local, projection_.skips_parents() ? workspace.world() : local, projected);
  }
  return projected;
}

void FrameValues::write(const Pose& pose, PoseWorkspace& workspace, float* values) const {
  if (format_ == Format::Channels) return channels_.wrapped_row(pose, {values, count_});
  if (format_ == Format::Segments) {
    if (projection_.is_identity()) return write_segments(pose, workspace.figure().scales, values);
    projection_.scales(workspace.figure().scales, workspace.projected_scales());
    return write_segments(pose, workspace.projected_scales(), values);
  }
  if (!packs_rotations_) return write_transforms(pose, values);
  std::memcpy(values, pose.positions.data(), count_ * sizeof(float));
}

}  // namespace mocapd
