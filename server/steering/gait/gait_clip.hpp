#pragma once

#include <array>
#include <vector>

#include "steering/gait/captured_frames.hpp"
#include "timeline/marks/walk.hpp"

namespace mocapd {

/// The furthest that a pelvis sways from its waypoint in a gait's own clips, in metres for a leg of kStandardLeg.
inline constexpr double kWidestSwayOfClips = 0.05;

/// One foot at one moment of a capture.
struct FootState {
  float grip = 0;       ///< 1 where it is planted, down to 0 where it swings.
  float pivot = 0;      ///< What bears it: 0 is the heel, and 1 the ball.
  float turn_rate = 0;  ///< About Y, in the world.
};

/// One moment of a capture, in its take's space.
struct GaitFrame {
  Waypoint waypoint;
  std::array<FootState, 2> feet;
  bool is_usable = false;  ///< It is locomotion or standing. See find_usable_frames.
  bool stands = false;     ///< It is usable and at rest, with both feet planted.
};

/// How much stepping it takes to move so, in metres a second for a leg of kStandardLeg.
double effort_of(const Waypoint& waypoint, double size);

/// A cut of a humanoid's take, with where the figure goes and what its feet do at about 30 moments a second.
class GaitClip {
 public:
  GaitClip(const Rig& rig, const Cut& cut);

  const Cut& cut() const { return cut_; }
  const std::vector<GaitFrame>& frames() const { return frames_; }
  Seconds step() const { return step_; }
  /// The index of the last frame.
  double last() const { return static_cast<double>(frames_.size() - 1); }
  /// Its last frame has the pose of its first, so it plays round and round with no blend.
  bool is_seamless() const { return is_seamless_; }

  // Outside the clip, a seamless one goes round, and any other holds its end.
  GaitFrame frame_at(double frame) const;
  /// The local pose, with the frame's waypoint at the origin and heading along +Z.
  void sample(const Rig& rig, double frame, Pose& pose) const;

 private:
  double within(double frame) const;

  Cut cut_;
  Seconds step_;
  std::vector<GaitFrame> frames_;
  bool is_seamless_ = false;
};

}  // namespace mocapd
