#pragma once

#include <array>

#include "timeline/transition/seam_poses.hpp"

namespace mocapd {

/// How far to raise a point that is at `height`, so that it settles to at most `give` under `floor` without a jolt.
inline float rise_to_floor(float height, float floor, float give) {
  const float depth = floor - height;
  return depth > 0 ? depth * depth / (depth + give) : 0;
}

/// The heights of a foot's ankle, ball and tip.
using FootHeights = Vec3;

/// The heights of a humanoid's knees, wrists and head, which come to the floor in floor work.
using PropHeights = std::array<float, 5>;

/// Of a leg in a local pose, with its ankle put at `ankle` in the world. Real-time safe.
FootHeights heights_of(const Skeleton& skeleton, const Leg& leg, const Pose& pose, const Transform& ankle);

// Three ways to keep a foot over its `floor`, from the least visible to the most. All are real-time safe.

/// Tilts a foot that is not planted, and bends the toes in `pose`. `grip` is that of FootPlan.
Transform tilted_off_floor(const Rig& rig, const Leg& leg, const FootHeights& floor, float grip, Transform ankle,
                           Pose& pose);
Transform raised_to_floor(const Rig& rig, const Leg& leg, const FootHeights& floor, Transform ankle, const Pose& pose);

/// How far the whole figure has to rise, for a leg that did not get its foot there.
float rise_for_feet(const Rig& rig, const std::array<FootHeights, 2>& floors, const Pose& pose);

/// The same for a knee, a hand or the head, and whether any of them is low enough that it might have to.
float rise_for_props(const Rig& rig, const PropHeights& floors, const Pose& pose);
bool has_low_prop(const Rig& rig, const Pose& pose);

/// How low a blend may take each part of the body: as low as it stands, or as the capture has it at that moment.
/// An offset that was measured on a glitch, or on a pose in mid-air, would otherwise drive the figure into the floor.
class FloorGuard {
 public:
  FloorGuard(const SeamMotion& motion, const SeamPoses& around, Sides sides);

  // `strength` is that of the blend's offset. These are real-time safe.
  float pelvis_floor(float captured, SeamTime time, float strength) const;
  FootHeights foot_floor(std::size_t side, const FootHeights& captured, SeamTime time, float strength) const;
  PropHeights prop_floors(const Rig& rig, const Pose& captured, SeamTime time, float strength) const;

 private:
  /// The floor of one point. Both sides of the seam agree on it there, though their captures differ.
  struct Level {
    Level() = default;
    Level(float stands_at, float last, float first, Sides sides);

    float at(float captured, SeamTime time, float strength) const;

    float standing = 0;
    float gap = 0;   ///< The outgoing height less the incoming one.
    float sunk = 0;  ///< How far under the floor a pose that has already been shown is.
  };

  Level pelvis_;
  float deepest_crouch_ = 0;
  std::array<std::array<Level, 3>, 2> feet_;
  std::array<Level, PropHeights().size()> props_;
};

}  // namespace mocapd
