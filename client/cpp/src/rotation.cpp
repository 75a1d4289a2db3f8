#include "rotation.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace mocapd::client {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;

Vector cross(const Vector& a, const Vector& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Rotation about(std::size_t axis, double radians) {
  Rotation rotation{0, 0, 0, std::cos(radians / 2)};
  rotation[axis] = std::sin(radians / 2);
  return rotation;
}

Vector unit_along(std::size_t axis) {
  Vector unit{};
  unit[axis] = 1;
  return unit;
}

}  // namespace

Rotation product(const Rotation& first, const Rotation& second) {
  const auto [ax, ay, az, aw] = first;
  const auto [bx, by, bz, bw] = second;
  return {aw * bx + ax * bw + ay * bz - az * by, aw * by - ax * bz + ay * bw + az * bx,
          aw * bz + ax * by - ay * bx + az * bw, aw * bw - ax * bx - ay * by - az * bz};
}

Vector rotated(Vector point, const Rotation& rotation) {
  const Vector imaginary{rotation[0], rotation[1], rotation[2]};
  const Vector once = cross(imaginary, point);
  const Vector twice = cross(imaginary, once);
  for (std::size_t axis = 0; axis < 3; ++axis) point[axis] += 2 * (rotation[3] * once[axis] + twice[axis]);
  return point;
}

Rotation slerp(const Rotation& from, Rotation to, double share) {
  const double cosine = std::inner_product(from.begin(), from.end(), to.begin(), 0.0);
  const double angle = std::acos(std::min(std::abs(cosine), 1.0));
  const auto weight = [&](double part) { return angle < 1e-4 ? part : std::sin(part * angle) / std::sin(angle); };
  const double from_weight = weight(1 - share);
  const double to_weight = std::copysign(weight(share), cosine);
  for (std::size_t i = 0; i < to.size(); ++i) to[i] = from_weight * from[i] + to_weight * to[i];
  return to;
}

std::vector<Angle> angles_of(const Description& rig, std::size_t joint) {
  if (rig.format == Format::Segments) return {{2, 5}, {0, 3}, {1, 4}};
  std::vector<Angle> angles;
  const std::vector<Channel>& channels = rig.joints[joint].channels;
  for (std::size_t i = 0; i < channels.size(); ++i) {
    if (!is_position(channels[i])) angles.push_back({axis_of(channels[i]), i});
  }
  return angles;
}

Rotation from_angles(std::span<const Angle> angles, std::span<const float> values) {
  Rotation rotation{0, 0, 0, 1};
  for (const Angle& angle : angles) {
    rotation = product(rotation, about(angle.axis, values[angle.value] * radians_per_degree));
  }
  return rotation;
}

Vector to_angles(const Rotation& rotation, std::span<const Angle> angles) {
  const std::size_t i = angles[0].axis;
  const std::size_t j = angles[1].axis;
  const std::size_t k = angles[2].axis;
  const double sign = j == (i + 1) % 3 ? 1 : -1;

  // The last turn leaves its own axis alone, so where that axis points gives the first two angles.
  const Vector last_axis = rotated(unit_along(k), rotation);
  const double first = std::atan2(-sign * last_axis[j], last_axis[k]);
  const double second = std::atan2(sign * last_axis[i], std::hypot(last_axis[j], last_axis[k]));
  // The third is whatever remains, which stays right at gimbal lock, where the first is arbitrary.
  const Rotation rest = product(about(j, -second), product(about(i, -first), rotation));
  const double third = 2 * std::atan2(rest[k], rest[3]);
  return {first / radians_per_degree, second / radians_per_degree, third / radians_per_degree};
}

}  // namespace mocapd::client
