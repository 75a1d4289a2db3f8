#pragma once

// Measures of a humanoid. Each needs a map with no bone missing.

#include "motion/clip.hpp"
#include "rig/mapping/humanoid_map.hpp"

namespace mocapd {

/// Halfway between the left and the right joint of a part.
Vec3 midpoint(const HumanoidMap& map, const Pose& world, Part part);

/// From one part's joint to another's, on one side.
Vec3 span_of(const HumanoidMap& map, const Pose& world, Part from, Part to, Side side);

/// The direction from the hips to the shoulders.
Vec3 trunk_direction(const HumanoidMap& map, const Pose& world);

/// The direction from the right hip to the left.
Vec3 left_direction(const HumanoidMap& map, const Pose& world);

/// 1 when both legs are straight and in line with the trunk, and less as the figure bends.
float straightness(const HumanoidMap& map, const Pose& world);

/// Thigh plus shin, as the mean of both legs.
float leg_length(const Skeleton& skeleton, const HumanoidMap& map);

/// How tall the figure would stand. It comes from the bones alone, so that clips of one skeleton agree.
float stature(const Skeleton& skeleton, const HumanoidMap& map);

/// Whether the "arms" are front legs: they hang beside the legs from a level back in the clip, and either do so at
/// rest too or are built as an animal's.
bool is_four_legged(const Clip& clip, const HumanoidMap& map);

}  // namespace mocapd
