#pragma once

// The simple solids that a mannequin is made of.

#include <vector>

#include "motion/pose.hpp"
#include "rig/mapping/humanoid_map.hpp"

namespace mocapd {

/// A tapered capsule that one joint carries. It lies in the world of the pose that it was made for.
struct Solid {
  JointIndex joint = 0;
  Vec3 start{0};
  Vec3 end{0};
  float start_radius = 0;
  float end_radius = 0;
  Vec3 stretch{1};        ///< Multiplies the radii along each of the world's axes.
  bool is_trunk = false;  ///< Limbs merge smoothly into the trunk.

  /// About how far outside it a point is.
  float distance_to(const Vec3& point) const;
};

/// For any skeleton, from its bones and their boxes.
std::vector<Solid> plain_solids(const Skeleton& skeleton, const Pose& world);

/// A T-pose with the arms a little down and the legs a little apart, in which no limb touches another.
Pose fitting_pose(const Skeleton& skeleton, const HumanoidMap& map, Pose t_pose);

/// A person's proportions, for a humanoid in its fitting pose.
std::vector<Solid> humanoid_solids(const Skeleton& skeleton, const HumanoidMap& map, const Pose& world);

}  // namespace mocapd
