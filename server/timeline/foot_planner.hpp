#pragma once

#include <memory>

#include "timeline/foot_plan.hpp"
#include "timeline/foot_track.hpp"

namespace mocapd {

/// Plans both feet for `seconds` on the given sides of a seam whose body is blended by `offset`.
///
/// Each foot's gap is spent while that foot is in the air. A foot that is not in the air for long enough, or that
/// would be left out of the leg's reach, takes a small added step while the other one stands.
/// Gives nothing if the rig has no legs, there is no time to step, or the cuts do not meet.
std::unique_ptr<const FootPlan> plan_feet(const SeamMotion& motion, const SeamPoses& around, const SplitOffset& offset,
                                          double seconds, Sides sides);

}  // namespace mocapd
