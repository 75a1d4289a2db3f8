#pragma once

#include <span>
#include <vector>

#include "steering/gait/gait_clip.hpp"

namespace mocapd {

/// One foot in one frame of a walk.
struct FootFrame {
  Transform ankle;  ///< In the walk's space.
  FootState state;
  float effort = 0;  ///< Of the body. A foot is drawn back under it only while that moves.
};

/// Moves and turns the ankles as smoothly and as little as it can, so that the foot is still wherever it grips.
/// The first stays as it is, and so does its velocity.
void plant_foot(const Leg& leg, Seconds step, std::span<FootFrame> frames);

}  // namespace mocapd
