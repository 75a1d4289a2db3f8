#pragma once

#include <vector>

#include "timeline/cut.hpp"
#include "timeline/placement.hpp"

namespace mocapd {

/// Where a figure stands and which way it faces.
struct Stance {
  Ground position{0};
  Quat facing{0, 0, 0, 0};   ///< Of the pelvis. Zero for a rig of markers, which has no rotations to go by.
  Quat heading{0, 0, 0, 0};  ///< The same, without the sway of a stride.
  std::vector<Vec3> joints;  ///< In the world.
};

Stance stance_of(const Capture& rig, const Pose& local);

/// The rig standing at the origin and facing +Z.
Stance forward_stance(const Capture& rig);

/// The stances in which a cut starts and ends, in its take's own space.
struct CutEnds {
  Stance entry;
  Stance exit;
};

CutEnds ends_of(const Capture& rig, const Cut& cut);

enum class Match {
  Facing,   ///< The pelvis lines up exactly, as a hard cut needs.
  Heading,  ///< The direction of the motion lines up, and a blend takes up the sway.
};

/// The turn about Y that makes `incoming` face as `outgoing` does.
double turn_between(const Stance& incoming, const Stance& outgoing, Match match);

/// The placement that continues `outgoing` with `incoming`. Height is left alone, since it would accumulate.
Placement continue_from(const Stance& outgoing, const Stance& incoming, Match match);

}  // namespace mocapd
