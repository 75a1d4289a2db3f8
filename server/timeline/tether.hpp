#pragma once

#include <span>

#include "timeline/placement.hpp"

namespace mocapd {

/// How a loop keeps near its start: each pass turns, so that all of them circle one point.
struct Tether {
  double turn = 0;        ///< Added where a pass ends.
  GroundPoint centre{0};  ///< The point that they circle, in the timeline's space.
  double leeway = 0;      ///< How far the centre may be from the start, with every pass still within the radius.
  double reach = 0;       ///< How far from the start the passes ever get.

  /// The least turn about `pivot` that brings a centre which is at `now` within the leeway of `start`.
  /// If none does, it is the one that brings it nearest.
  double turn_home(const GroundPoint& pivot, const GroundPoint& now, const GroundPoint& start) const;
};

/// With the least turn with which every pass stays within `radius` of where the first began. If there is no such turn,
/// it is the one with the least reach.
///
/// `path` is one pass, from its start to its end, and `pass` takes each pass to the next without the added turn.
Tether tether_for(std::span<const GroundPoint> path, const Placement& pass, double radius);

}  // namespace mocapd
