#pragma once

#include "timeline/transition/foot_plan.hpp"

namespace mocapd {

/// Plans a humanoid's left and right foot over the knots of a seam, and how far its pelvis must `dip` for them.
///
/// Each foot's gap is spent while that foot is in the air. A foot that is not in the air for long enough, or that
/// would be left out of the leg's reach, takes a small added step while the other one stands.
std::array<FootPlan, 2> plan_feet(const SeamMotion& motion, const SeamPoses& around, const Knots& knots,
                                  const KnotPoses& poses, Knots::Array<float>& dip);

}  // namespace mocapd
