#pragma once

#include "mesh/body_shapes.hpp"
#include "motion/model.hpp"

namespace mocapd {

/// One smooth skin around `solids`, weighted to the joints that carry them. They were made for the pose `world`.
Model make_mannequin(const Skeleton& skeleton, const Pose& world, const std::vector<Solid>& solids);

}  // namespace mocapd
