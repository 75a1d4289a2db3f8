#pragma once

#include <algorithm>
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

/// The metres that a foot may sink, for a leg of kStandardLeg, which lets it settle without a jolt.
inline constexpr float kFootGive = 0.005F;

/// The ankle, as much higher as it takes to keep the foot over its `floor`.
Transform raised_to_floor(const Rig& rig, const Leg& leg, const FootHeights& floor, Transform ankle, const Pose& pose);

/// The joints that PropHeights are of.
std::array<JointIndex, PropHeights().size()> props_of(const Humanoid& body);

/// Whether any of them is so low that the whole figure might have to rise for it.
bool has_low_prop(const Rig& rig, const Pose& pose);

/// How low one point may go at one moment.
struct Floor {
  float highest = 0;
  float above_capture = 0;  ///< It is no higher than this over where the capture has the point.

  float under(float captured) const { return std::min(highest, captured + above_capture); }
};

/// A floor for each of a foot's FootHeights.
struct FootFloor {
  std::array<Floor, 3> points;

  FootHeights under(const FootHeights& captured) const {
    return {points[0].under(captured.x), points[1].under(captured.y), points[2].under(captured.z)};
  }
};

using PropFloors = std::array<Floor, PropHeights().size()>;

/// How low a blend may take each part of the body: as low as it stands, or as the capture has it at that moment.
/// An offset that was measured on a glitch, or on a pose in mid-air, would otherwise drive the figure into the floor.
class FloorGuard {
 public:
  FloorGuard(const SeamMotion& motion, const SeamPoses& around, Sides sides);

  // `strength` is that of the blend's offset. These are real-time safe.
  float pelvis_floor(float captured, SeamTime time, float strength) const;
  FootFloor foot_floor(std::size_t side, SeamTime time, float strength) const;
  PropFloors prop_floors(SeamTime time, float strength) const;

 private:
  /// The floor of one point. Both sides of the seam agree on it there, though their captures differ.
  struct Level {
    Level() = default;
    Level(float stands_at, float last, float first, Sides sides);

    Floor at(SeamTime time, float strength) const {
      return {standing - sunk * strength, (std::max(time.after ? gap : -gap, 0.0F) - sunk) * strength};
    }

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
