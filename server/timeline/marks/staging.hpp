#pragma once

#include "timeline/alignment.hpp"
#include "timeline/marks/walk.hpp"

namespace mocapd {

/// What a playlist that has marks needs beside its takes. Its timeline is made for one place, in the stage's own space.
struct Staging {
  std::optional<Placement> start;  ///< It takes the origin to where the figure starts, and +Z to its heading.
  /// For each item. Only a mark has one. With no items there may be one, and the figure then stands as that has it.
  std::vector<std::shared_ptr<const WalkPlanner>> planners;

  bool is_near(const Staging& other) const {
    return planners == other.planners && (start && other.start ? start->is_near(*other.start) : !start && !other.start);
  }
};

}  // namespace mocapd
