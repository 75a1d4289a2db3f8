#pragma once

// The features of a moment: how the body is posed and moving, and then where it goes in the next second.

#include <functional>

#include "steering/gait/feature_index.hpp"
#include "timeline/marks/walk.hpp"

namespace mocapd {

/// Of a local pose whose waypoint is at the origin, heading along +Z. `before` is in the same space, `step` earlier.
Features pose_features(const Rig& rig, const Pose& pose, const Pose& before, Seconds step);

/// `features` with another future. `waypoint_after` gives where the figure is, so long from now.
Features with_future(Features features, const std::function<Waypoint(Seconds)>& waypoint_after, double size);

}  // namespace mocapd
