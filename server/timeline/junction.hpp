#pragma once

#include "timeline/cut.hpp"
#include "timeline/placement.hpp"

namespace mocapd {

/// A moment near a seam. At the seam itself there are two: the last of one cut and the first of the next.
struct SeamTime {
  double seconds = 0;  ///< From the seam; negative before it.
  bool after = false;

  static SeamTime before_by(double seconds) { return {-seconds, false}; }
  static SeamTime after_by(double seconds) { return {seconds, true}; }
};

/// Two cuts end to end, as captured. All that concerns a seam is in the space of the outgoing cut's take.
struct Junction {
  const Capture* rig = nullptr;
  const Cut* from = nullptr;
  const Cut* to = nullptr;
  Placement into;  ///< From the incoming take's space to the outgoing one's.

  /// `time.after` chooses the cut. Each carries on past the seam as its take does. Real-time safe.
  void sample(SeamTime time, Pose& pose) const {
    if (!time.after) return from->sample(from->duration() + time.seconds, pose);
    to->sample(time.seconds, pose);
    place(*rig, into, pose);
  }

  Pose pose_at(SeamTime time) const {
    Pose pose(rig->skeleton().size());
    sample(time, pose);
    return pose;
  }

  /// How far a seam may reach on each side without meeting the next.
  double room() const { return std::min(from->duration(), to->duration()) / 2; }

  /// The seconds over which to measure a velocity: long enough to quiet a capture's noise, and within both cuts.
  double velocity_step() const { return std::min(1.0 / 60, room()); }
};

/// What separates two motions at a seam: outgoing minus incoming, and how fast that is changing.
struct Gap {
  Vec3 size{0};
  Vec3 rate{0};
};

/// From the outgoing value a step before the seam and at it, then the incoming value at it and a step after.
Gap gap_between(const std::array<Vec3, 4>& positions, double step);

/// The same for rotations, as a rotation vector that turns the incoming one, from the left, into the outgoing one.
Gap gap_between(const std::array<Quat, 4>& rotations, double step);

/// The four poses that gap_between needs.
std::array<Pose, 4> poses_around(const Junction& junction);

}  // namespace mocapd
