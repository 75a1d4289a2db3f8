#pragma once

// The loops that run on vector instructions. The best set for the processor is chosen at run time.
//
// They read "rows": one array for each component, `count` floats apart, such as all the x and then all the y.
// They read whole vectors, so kRowPadding readable floats must follow the last row. They write only what they should.

#include <cstddef>
#include <cstdint>
#include <span>

#include "motion/math.hpp"

namespace mocapd::kernels {

/// The floats in the widest vector that is used.
inline constexpr std::size_t kMostLanes = 16;
inline constexpr std::size_t kRowPadding = kMostLanes;

/// Spherical interpolation by the short arc. `from` and `to` each have the rows x, y, z and w, and `places` has
/// the index in `out` for each result.
void slerp(const float* from, const float* to, float t, std::span<const std::size_t> places, std::span<Quat> out);

/// Multiplies three rotations for each joint. `degrees` has a row for each of them, and `axes` the rows x, y and z of
/// each one's unit axis. `out` gets the rows x, y, z and w.
void compose_rotations(const float* degrees, const float* axes, std::size_t count, float* out);

/// Turns each of `rotations` further, from the left, by the rotation vector a x `weight_a` + b x `weight_b`.
/// `a` and `b` each have the rows x, y and z.
void add_rotations(const float* a, float weight_a, const float* b, float weight_b, std::span<Quat> rotations);

/// Writes the angles about X, Y and Z of each rotation Rz Rx Ry, in degrees, `stride` floats after those of the last.
/// X is in [-90, 90] and the others in (-180, 180]. At gimbal lock Y and Z share their turn.
void zxy_degrees(std::span<const Quat> rotations, float* out, std::size_t stride);

/// Writes three words for each rotation, as docs/stream.md defines a packed quaternion.
void pack_rotations(std::span<const Quat> rotations, std::uint16_t* words);

/// The level that stands for a component of 0 in those words.
inline constexpr float kPackedZero = 16383;

/// Chooses the instruction set now, so that the first real-time call does not.
void select_instruction_set();

}  // namespace mocapd::kernels
