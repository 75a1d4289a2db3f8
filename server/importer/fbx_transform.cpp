#include "importer/fbx_transform.hpp"

#include <cmath>
#include <numbers>
#include <optional>

namespace mocapd {
namespace {

constexpr double kHalfTurn = std::numbers::pi;

Rotation rotation_from_radians(const Vector& angles, const AxisOrder& order) {
  Rotation rotation;
  for (const unsigned axis : order) {
    Vector direction;
    direction[axis] = 1;
    rotation = Rotation(direction, angles[axis]) * rotation;
  }
  return rotation;
}

/// Radians about X, Y and Z. There are none in gimbal lock, where many would do.
std::optional<Vector> angles_of(const Rotation& rotation, const AxisOrder& order) {
  const auto [first, middle, last] = order;
  const double sign = (first + 1) % 3 == middle ? 1 : -1;
  const aiMatrix3x3t<double> matrix = rotation.GetMatrix();
  const double cosine = std::hypot(matrix[last][middle], matrix[last][last]);
  if (cosine < 1e-3) return std::nullopt;
  Vector angles;
  angles[first] = std::atan2(sign * matrix[last][middle], matrix[last][last]);
  angles[middle] = std::atan2(-sign * matrix[last][first], cosine);
  angles[last] = std::atan2(sign * matrix[middle][first], matrix[first][first]);
  return angles;
}

Vector within_half_turns(Vector angles) {
  for (unsigned axis = 0; axis < 3; ++axis) angles[axis] = std::remainder(angles[axis], 2 * kHalfTurn);
  return angles;
}

}  // namespace

Matrix Trs::matrix() const {
  Matrix result(rotation.GetMatrix());
  for (unsigned row = 0; row < 3; ++row) {
    for (unsigned column = 0; column < 3; ++column) result[row][column] *= scale[column];
    result[row][3] = translation[row];
  }
  return result;
}

Trs Pivots::around(const Trs& own) const {
  const Rotation rotation = pre_rotation * own.rotation * Rotation(post_rotation).Conjugate();
  const Vector scaled_origin = scaling_offset + scaling_pivot - Vector(scaling_pivot).SymMul(own.scale);
  const Vector turned_origin = rotation_pivot + rotation.GetMatrix() * (scaled_origin - rotation_pivot);
  return {own.translation + rotation_offset + turned_origin, rotation, own.scale};
}

Matrix inverse_or_identity(Matrix matrix) { return std::isnormal(matrix.Determinant()) ? matrix.Inverse() : Matrix(); }

Rotation rotation_from_degrees(const Vector& angles, const AxisOrder& order) {
  return rotation_from_radians(angles * (kHalfTurn / 180), order);
}

Rotation mix_angles(const Rotation& from, const Rotation& to, double share, const AxisOrder& order) {
  const std::optional<Vector> start = angles_of(from, order);
  const std::optional<Vector> end = angles_of(to, order);
  if (!start || !end) {
    Rotation mixed;
    Rotation::Interpolate(mixed, from, to, share);
    return mixed.Normalize();
  }
  // Two sets of angles give each rotation. The keys are taken to have had the pair that lie closest.
  Vector other_end = *end + Vector(kHalfTurn);
  other_end[order[1]] = kHalfTurn - (*end)[order[1]];
  const Vector change = within_half_turns(*end - *start);
  const Vector other_change = within_half_turns(other_end - *start);
  const bool is_closest = change.SquareLength() <= other_change.SquareLength();
  return rotation_from_radians(*start + (is_closest ? change : other_change) * share, order);
}

double cosine_of_half_turn(const Rotation& from, const Rotation& to) {
  return from.w * to.w + from.x * to.x + from.y * to.y + from.z * to.z;
}

}  // namespace mocapd
