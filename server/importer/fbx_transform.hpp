#pragma once

#include <array>

#include <assimp/types.h>

namespace mocapd {

using Vector = aiVector3t<double>;
using Rotation = aiQuaterniont<double>;
using Matrix = aiMatrix4x4t<double>;

/// The axes of a rotation's angles, in the order in which they are applied.
using AxisOrder = std::array<unsigned, 3>;
inline constexpr AxisOrder kXyz{0, 1, 2};

/// A scale, then a rotation, then a translation.
struct Trs {
  Vector translation;
  Rotation rotation;
  Vector scale{1, 1, 1};

  Matrix matrix() const;
};

/// The parts of an FBX node's transform that stay as they are while its own translation, rotation and scale change.
struct Pivots {
  Rotation pre_rotation;
  Rotation post_rotation;
  Vector rotation_offset;
  Vector rotation_pivot;
  Vector scaling_offset;
  Vector scaling_pivot;

  /// The node's whole transform in its parent's space.
  Trs around(const Trs& own) const;
};

/// A node may be hidden by a scale of 0, which has no inverse.
Matrix inverse_or_identity(Matrix matrix);

Rotation rotation_from_degrees(const Vector& angles, const AxisOrder& order = kXyz);

/// A share of the way from one rotation to another, with each angle changing evenly, as FBX's linear keys have it.
Rotation mix_angles(const Rotation& from, const Rotation& to, double share, const AxisOrder& order);

double cosine_of_half_turn(const Rotation& from, const Rotation& to);

}  // namespace mocapd
