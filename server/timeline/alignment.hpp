#pragma once

#include <vector>

#include "timeline/placement.hpp"

namespace mocapd {

/// Where a figure stands and which way it faces.
struct AlignmentPose {
  GroundPoint position{0};
  Quat facing{0, 0, 0, 0};   ///< Of the hips. Zero for a rig of markers, which has no rotations to go by.
  double to_heading = 0;     ///< The turn about Y from there to its heading, which is without the sway of a stride.
  std::vector<Vec3> points;  ///< The rig's body points, in the world.

  bool has_facing() const { return facing != Quat(0, 0, 0, 0); }
};

/// Its heading is its facing.
AlignmentPose alignment_of(const Rig& rig, const Pose& local);

/// The rig standing at the origin and facing +Z.
AlignmentPose forward_alignment(const Rig& rig);

enum class Match {
  Facing,   ///< The hips line up exactly, as a hard cut needs.
  Heading,  ///< The direction of the motion lines up, and a blend takes up the sway.
};

/// The turn about Y that makes `incoming` face as `outgoing` does.
double turn_between(const AlignmentPose& incoming, const AlignmentPose& outgoing, Match match);

/// The placement that continues `outgoing` with `incoming`. Height is left alone, since it would accumulate.
Placement continue_from(const AlignmentPose& outgoing, const AlignmentPose& incoming, Match match);

}  // namespace mocapd
