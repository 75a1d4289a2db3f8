#pragma once

#include <array>
#include <vector>

#include "timeline/cut.hpp"

namespace mocapd {

/// What is measured of one captured pose of a humanoid, in the world.
struct CapturedFrame {
  Vec3 pelvis{0};
  double yaw = 0;  ///< Of the hips. It counts whole turns.
  std::array<Transform, 2> ankles;
  std::array<Vec3, 2> wrists{};
  Vec3 shoulders{0};  ///< Halfway between them.
};

/// From the start of the cut to its end, in so many even steps.
std::vector<CapturedFrame> measure_frames(const Rig& rig, const Cut& cut, std::size_t steps);

/// The height of the ball of a foot, or where that would be if the foot were flat on its heel, whichever is lower.
float level_of(const Leg& leg, const Transform& ankle);

}  // namespace mocapd
