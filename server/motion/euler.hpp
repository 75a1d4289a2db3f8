#pragma once

#include <array>

#include "motion/math.hpp"

namespace mocapd {

/// Three different axes (0 is X), in the order in which their rotations multiply.
using RotationOrder = std::array<int, 3>;

/// Rz Rx Ry, the order of BVA files.
inline constexpr RotationOrder kZxy = {2, 0, 1};

/// Closer than this to gimbal lock, how the outer angles share their turn is rounding noise.
inline constexpr float kGimbalLock = 2e-5F;

// In all of these, angle n is about axis order[n].

Quat from_euler(const glm::dvec3& angles, const RotationOrder& order);

/// The middle angle is within a quarter turn of 0, and the others within a half.
glm::dvec3 to_euler(const Quat& rotation, const RotationOrder& order);

/// Of all the triples that give `rotation`, the nearest to `previous`. Curves made so neither wrap nor flip.
glm::dvec3 to_euler_near(const Quat& rotation, const RotationOrder& order, const glm::dvec3& previous);

}  // namespace mocapd
