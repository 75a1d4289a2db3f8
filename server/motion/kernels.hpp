#pragma once

// The loops that run on vector instructions. The best set for the processor is chosen at run time.
//
// They read "rows": one array for each component, `count` floats apart, such as all the x and then all the y.
// They read whole vectors, so kRowPadding readable floats must follow the last row. They write only what they should.

#include <cstddef>
#include <span>

#include "motion/math.hpp"

namespace mocapd::kernels {

inline constexpr std::size_t kRowPadding = 8;

/// Spherical interpolation by the short arc. `from` and `to` each have the rows x, y, z and w.
void slerp(const float* from, const float* to, float t, std::span<Quat> out);

/// Multiplies three rotations for each joint. `degrees` has a row for each of them, and `axes` the rows x, y and z of
/// each one's unit axis. `out` gets the rows x, y, z and w.
void compose_rotations(const float* degrees, const float* axes, std::size_t count, float* out);

/// Turns each of `rotations` further, from the left, by the rotation vector a x `weight_a` + b x `weight_b`.
/// `a` and `b` each have the rows x, y and z.
void add_rotations(const float* a, float weight_a, const float* b, float weight_b, std::span<Quat> rotations);

/// Writes the angles about X, Y and Z of each rotation Rz Rx Ry, in degrees, `stride` floats after those of the last.
/// X is in [-90, 90] and the others in (-180, 180]. At gimbal lock Y and Z share their turn.
void zxy_degrees(std::span<const Quat> rotations, float* out, std::size_t stride);

/// Chooses the instruction set now, so that the first real-time call does not.
void select_instruction_set();

}  // namespace mocapd::kernels
