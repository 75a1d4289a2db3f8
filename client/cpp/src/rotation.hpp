#pragma once

// The little geometry that the library needs, so that it brings no maths library into an engine.

#include <array>
#include <span>

#include "mocapd/client/description.hpp"

namespace mocapd::client {

using Vector = std::array<double, 3>;
using Rotation = std::array<double, 4>;  ///< A unit quaternion: x y z w.

inline bool is_position(Channel channel) { return channel <= Channel::Zposition; }
inline std::size_t axis_of(Channel channel) { return static_cast<std::size_t>(channel) % 3; }

/// `second` acts first.
Rotation product(const Rotation& first, const Rotation& second);
Vector rotated(Vector point, const Rotation& rotation);

/// At an even speed, by the shorter way.
Rotation slerp(const Rotation& from, Rotation to, double share);

/// One of a joint's Euler angles.
struct Angle {
  std::size_t axis = 0;
  std::size_t value = 0;  ///< Its index among the joint's values, which hold it in degrees.
};

/// The angles of a joint in `Segments` or `Channels`, in the order in which they multiply.
std::vector<Angle> angles_of(const Description& rig, std::size_t joint);

Rotation from_angles(std::span<const Angle> angles, std::span<const float> values);

/// The degrees about three different axes that make this rotation. The second lies in [-90, 90].
Vector to_angles(const Rotation& rotation, std::span<const Angle> angles);

}  // namespace mocapd::client
