#pragma once

#include <array>
#include <optional>
#include <vector>

#include "motion/clip.hpp"
#include "motion/limb.hpp"
#include "rig/mapping/humanoid_map.hpp"

namespace mocapd {

/// Lengths and speeds that describe a body are given for a leg of this many metres, and scaled to the figure's own.
inline constexpr float kStandardLeg = 0.85F;

/// A limb with a foot on it.
struct Leg : Limb {
  Vec3 toe{0};                   ///< The ball of the foot, in the ankle's frame.
  float ankle_rise = 0;          ///< Of the ankle above the ball, with the foot flat.
  JointPoint tip;                ///< The front of the sole, on the joint of the toes if there is one.
  float tip_drop = 0;            ///< Of the tip below the ball, with the foot flat.
  std::vector<JointPoint> sole;  ///< Its outline: on the skin if there is one, and else on the joints.
};

struct Humanoid {
  HumanoidMap map;
  Pose t_pose;               ///< Local. The figure stands on the floor at the origin, facing +Z.
  std::array<Leg, 2> legs;   ///< Left, then right.
  std::array<Limb, 2> arms;  ///< The same.

  float leg_length() const { return (legs[0].length + legs[1].length) / 2; }
};

/// The clip is in metres with Y up, its tree is that of a body, and its motion starts at `first_frame`.
/// `reference` is a standing pose to derive the T-pose from, if there is a better one than the clip's own.
Humanoid describe_humanoid(const Clip& clip, const HumanoidMap& map, std::size_t first_frame,
                           const std::optional<Pose>& reference);

/// How high each Leg::toe is where it stands in the clip.
std::array<float, 2> standing_toe_heights(const Clip& clip, const Humanoid& humanoid, std::size_t first_frame);

}  // namespace mocapd
