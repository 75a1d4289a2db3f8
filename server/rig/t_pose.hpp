#pragma once

#include <optional>

#include "motion/clip.hpp"
#include "rig/mapping/humanoid_map.hpp"

namespace mocapd {

/// Whether a pose has the figure standing straight, along any axis, with each arm on its own side.
/// The zero pose of many rigs does not: their bones all lie along one axis.
bool is_standing(const Skeleton& skeleton, const HumanoidMap& map, const Pose& local);

/// A file's calibration frame, with the trunk and head of the zero pose if that stands. The limbs of such a frame are
/// right, but its neck need not be: in CMU's the head is bowed by 16 degrees.
Pose with_level_trunk(const Skeleton& skeleton, const HumanoidMap& map, Pose calibration);

/// The local pose in which the figure faces +Z with straight legs, flat feet and its arms out, palms down.
/// The hips are over the origin, at an arbitrary height.
///
/// The trunk and head come from `reference` if there is one, else from the rest pose if that stands, else from the
/// straightest frame. Limbs are swung into line, and rolled until they bend about the hinges that the clip shows.
/// The clip is Y up, and its motion starts at `first_frame`.
Pose derive_t_pose(const Clip& clip, const HumanoidMap& map, std::size_t first_frame,
                   const std::optional<Pose>& reference);

}  // namespace mocapd
