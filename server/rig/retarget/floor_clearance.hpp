#pragma once

#include <array>

#include "rig/rig.hpp"

namespace mocapd {

/// The turn that lifts the end of `lever` by `rise`. A lever that hangs straight down could go either way, so it is
/// turned less the nearer it is to that, and never flips.
Quat tilt_up(const Vec3& lever, float rise);
inline constexpr auto kMostTilt = static_cast<float>(to_radians(75));

/// Keeps the hands and feet of a humanoid's poses out of the floor, which a rig with longer toes or arms than the
/// actor's would go through. A pose that is clear of the floor is left alone. Its methods are real-time safe.
class FloorClearance {
 public:
  explicit FloorClearance(const Rig& rig);

  /// Tilts each foot and bends its toes. Returns how far the whole figure must still rise, as for a foot on its point.
  float clear_feet(float floor, Pose& pose, Pose& scratch) const;

  /// How far either foot is under the floor, or 0.
  float depth_of_feet(float floor, const Pose& world) const;

  /// Raises each shoulder, and bends the arm if that is not enough.
  void clear_hands(float floor, Pose& pose) const;

 private:
  float depth_of(const JointPoint& point, float height, const Pose& pose) const;
  float depth_of_hand(std::size_t side, float floor, const Pose& pose) const;

  /// Lifts a shoulder by up to `rise`, with its arm still pointing as it did.
  void shrug(std::size_t side, float rise, Pose& pose) const;

  /// Turns `joint` to bring a point that moves with it up to `height`.
  void raise(JointIndex joint, const JointPoint& point, float height, Pose& pose) const;

  const Skeleton& skeleton_;
  const Humanoid& body_;
  std::array<std::vector<JointPoint>, 2> hands_;  ///< The end of each bone in them.
};

}  // namespace mocapd
