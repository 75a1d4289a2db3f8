#include "mocapd/client/frame.hpp"

#include <array>
#include <cmath>
#include <numbers>

namespace mocapd::client {
namespace {

using Vector = std::array<double, 3>;

bool is_world_space(Format format) { return format == Format::Segments || format == Format::World; }
bool is_position(Channel channel) { return channel <= Channel::Zposition; }
std::size_t axis_of(Channel channel) { return static_cast<std::size_t>(channel) % 3; }

Vector sum(const Vector& a, const Vector& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }

Vector cross(const Vector& a, const Vector& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Vector turned(Vector point, std::size_t axis, double degrees) {
  const double angle = degrees * std::numbers::pi / 180;
  double& u = point[(axis + 1) % 3];
  double& v = point[(axis + 2) % 3];
  const double new_u = u * std::cos(angle) - v * std::sin(angle);
  v = u * std::sin(angle) + v * std::cos(angle);
  u = new_u;
  return point;
}

/// Takes `point` from a joint's frame to its parent's, by the joint's `Local` values.
Vector through_transform(Vector point, std::span<const float> values) {
  const Vector imaginary{values[3], values[4], values[5]};
  const Vector once = cross(imaginary, point);
  const Vector twice = cross(imaginary, once);
  for (std::size_t axis = 0; axis < 3; ++axis) point[axis] += 2 * (values[6] * once[axis] + twice[axis]) + values[axis];
  return point;
}

/// Takes `point` from a joint's frame to its parent's, by the joint's `Channels` values.
Vector through_channels(Vector point, const Joint& joint, std::span<const float> values) {
  Vector position{joint.offset.x, joint.offset.y, joint.offset.z};
  for (std::size_t i = values.size(); i-- > 0;) {  // The last rotation of the product acts first.
    const Channel channel = joint.channels[i];
    if (is_position(channel)) {
      position[axis_of(channel)] = values[i];
    } else {
      point = turned(point, axis_of(channel), values[i]);
    }
  }
  return sum(point, position);
}

Vector position_from_origin(const Frame& frame, std::size_t joint) {
  const Description& rig = *frame.description;
  const auto own = frame.joint_values(joint);
  if (is_world_space(rig.format)) return {own[0], own[1], own[2]};

  Vector point{};
  for (int link = static_cast<int>(joint); link >= 0; link = rig.joints[link].parent) {
    const auto values = frame.joint_values(link);
    point = rig.format == Format::Local ? through_transform(point, values)
                                        : through_channels(point, rig.joints[link], values);
  }
  return point;
}

}  // namespace

std::span<const float> Frame::joint_values(std::size_t joint) const {
  const Joint& layout = description->joints.at(joint);
  return std::span(values).subspan(layout.first_value, layout.value_count);
}

Point Frame::world_position(std::size_t joint) const {
  const auto [x, y, z] = position_from_origin(*this, joint);
  return {x + origin.x, y + origin.y, z + origin.z};
}

std::vector<double> Frame::values_with_origin() const {
  const Format format = description->format;
  const Vector shift{origin.x, origin.y, origin.z};
  std::vector<double> shifted(values.begin(), values.end());
  for (const Joint& joint : description->joints) {
    if (joint.parent >= 0 && !is_world_space(format)) continue;
    for (std::size_t i = 0; i < joint.value_count; ++i) {
      if (format == Format::Channels) {
        if (is_position(joint.channels[i])) shifted[joint.first_value + i] += shift[axis_of(joint.channels[i])];
      } else if (i < shift.size()) {
        shifted[joint.first_value + i] += shift[i];
      }
    }
  }
  return shifted;
}

std::string_view to_string(PlayState state) {
  constexpr std::array<std::string_view, 3> names{"playing", "paused", "finished"};
  const auto index = static_cast<std::size_t>(state);
  return index < names.size() ? names[index] : "unknown";
}

}  // namespace mocapd::client
