#pragma once

#include "steering/walk/footsteps.hpp"
#include "steering/walk/matching.hpp"

namespace mocapd {

/// A walk before its feet are planted, with the start's position as its origin. Each part has an entry for each frame.
struct BodyMotion {
  std::vector<Pose> poses;
  std::array<std::vector<FootFrame>, 2> feet;
};

/// Carries the matched motion along the route, fitted to its pace, and with the jumps smoothed away.
BodyMotion move_body(const Gait& gait, const WalkStart& start, const Route& route,
                     std::span<const MatchedFrame> matched);

}  // namespace mocapd
