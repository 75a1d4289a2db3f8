#pragma once

#include <vector>

#include "motion/model.hpp"

namespace mocapd {

/// A signed distance, sampled on a grid. It is negative inside.
struct DistanceGrid {
  Vec3 low{0};
  float step = 1;
  glm::ivec3 size{0};
  std::vector<float> values;

  std::size_t index(const glm::ivec3& at) const {
    const int place = (at.z * size.y + at.y) * size.x + at.x;
    return static_cast<std::size_t>(place);
  }
  Vec3 point(const glm::ivec3& at) const { return low + Vec3(at) * step; }
};

/// Calls `visit` for every point from `first` up to, but not including, `end`.
template <class Visit>
void for_each_point(const glm::ivec3& first, const glm::ivec3& end, Visit visit) {
  for (glm::ivec3 at = first; at.z < end.z; ++at.z) {
    for (at.y = first.y; at.y < end.y; ++at.y) {
      for (at.x = first.x; at.x < end.x; ++at.x) visit(at);
    }
  }
}

/// The closed surface where the distance is zero, with a vertex in each cell that it crosses. It has only positions.
/// The grid's outer points must be outside.
Mesh surface_net(const DistanceGrid& grid);

}  // namespace mocapd
