#include "timeline/figure.hpp"

#include <utility>

#include "motion/segment_shape.hpp"

namespace mocapd {

Figure::Figure(const Skeleton& skeleton) : Figure(rest_pose(skeleton)) { scales = segment_scales(skeleton); }

Figure::Figure(Pose rest) : pose(std::move(rest)), scratch(pose) {}

GroundPoint Figure::position(const Rig& rig) const {
  return origin + ground_of(world_transform(rig.skeleton, pose, rig.pelvis).position);
}

void Figure::stand(const Rig& rig, const Placement& placement) {
  constexpr double kKilometre = 1000;
  origin = glm::trunc(placement * position(rig) / kKilometre) * kKilometre + 0.0;  // Adding 0 clears a negative zero.
  place(rig, placement.shifted(-origin), pose);
}

}  // namespace mocapd
