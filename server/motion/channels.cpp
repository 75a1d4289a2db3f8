#include "motion/channels.hpp"

#include <algorithm>

namespace mocapd {
namespace {

/// The angle of a rotation that is known to be about one axis.
double angle_about(const Quat& rotation, int axis) {
  return wrap_angle(2 * std::atan2(double{vector_part(rotation)[axis]}, double{rotation.w}));
}

}  // namespace

RotationOrder rotation_order(const Joint& joint) {
  std::vector<int> axes;
  const auto add = [&](int axis) {
    if (std::ranges::find(axes, axis) == axes.end()) axes.push_back(axis);
  };
  for (const Channel channel : joint.channels) {
    if (is_rotation(channel)) add(axis_of(channel));
  }
  std::ranges::for_each(kZxy, add);
  return {axes[0], axes[1], axes[2]};
}

void gain_channels(Joint& joint, std::span<const Channel> wanted) {
  std::vector<Channel>& channels = joint.channels;
  for (const Channel channel : wanted) {
    if (joint.has(channel)) continue;
    const auto later = [&](Channel other) { return other > channel; };
    channels.insert(is_rotation(channel) ? channels.end() : std::ranges::find_if(channels, later), channel);
  }
  if (std::ranges::count_if(channels, is_rotation) == 2) channels.push_back(rotation_channel(rotation_order(joint)[2]));
}

float wrapped_degrees(double radians) {
  const auto degrees = static_cast<float>(to_degrees(radians));
  return degrees <= -180 ? 180 : degrees;
}

ChannelLayout::ChannelLayout(const Skeleton& skeleton) {
  for (const Joint& joint : skeleton.joints) {
    Slots& slots = joints_.emplace_back();
    slots.order = rotation_order(joint);
    slots.position.fill(kNoColumn);
    for (const Channel channel : joint.channels) {
      const auto axis = static_cast<std::size_t>(axis_of(channel));
      (is_rotation(channel) ? slots.angle[slots.rotations++] : slots.position[axis]) = width_++;
    }
  }
}

template <class Value>
void ChannelLayout::write_position(const Slots& slots, const Vec3& position, std::span<Value> row) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (slots.position[axis] != kNoColumn) row[slots.position[axis]] = position[static_cast<int>(axis)];
  }
}

void ChannelLayout::wrapped_row(const Pose& pose, std::span<float> row) const {
  for (JointIndex joint = 0; joint < joints_.size(); ++joint) {
    const Slots& slots = joints_[joint];
    write_position(slots, pose.positions[joint], row);
    if (slots.rotations == 1) {
      row[slots.angle[0]] = wrapped_degrees(angle_about(pose.rotations[joint], slots.order[0]));
    } else if (slots.rotations == 3) {
      const glm::dvec3 angles = to_euler(pose.rotations[joint], slots.order);
      for (std::size_t n = 0; n < 3; ++n) row[slots.angle[n]] = wrapped_degrees(angles[static_cast<int>(n)]);
    }
  }
}

void ChannelLayout::continued_row(const Pose& pose, std::span<double> row) const {
  for (JointIndex joint = 0; joint < joints_.size(); ++joint) {
    const Slots& slots = joints_[joint];
    write_position(slots, pose.positions[joint], row);
    if (slots.rotations == 1) {
      double& angle = row[slots.angle[0]];
      angle += to_degrees(wrap_angle(angle_about(pose.rotations[joint], slots.order[0]) - to_radians(angle)));
    } else if (slots.rotations == 3) {
      const glm::dvec3 previous(row[slots.angle[0]], row[slots.angle[1]], row[slots.angle[2]]);
      const glm::dvec3 angles = to_euler_near(pose.rotations[joint], slots.order, previous * to_radians(1));
      for (std::size_t n = 0; n < 3; ++n) row[slots.angle[n]] = to_degrees(angles[static_cast<int>(n)]);
    }
  }
}

}  // namespace mocapd
