#pragma once

#include <span>

#include "timeline/placement.hpp"

namespace mocapd {

/// The least turn, added where a pass ends, with which every pass stays within `radius` of where the first began.
///
/// `path` is one pass, from its start to its end, and `pass` takes each pass to the next without the added turn.
/// Throws InputError, with the least radius that would do, if there is no such turn.
double tether_turn(std::span<const Ground> path, const Placement& pass, double radius);

}  // namespace mocapd
