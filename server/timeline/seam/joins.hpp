#pragma once

// How well one moment of a take leads into another, and where the best such moments are.

#include <vector>

#include "timeline/cut.hpp"

namespace mocapd {

/// Leave one take at `out`, and enter another at `in`.
struct Join {
  Seconds out{};
  Seconds in{};

  /// The root mean square, over the rig's body points, of the distance that a blend has to hide. It counts both the
  /// difference in pose and the difference in velocity, with the two lined up as well as they can be. It is in metres,
  /// and for a humanoid is scaled to a leg of kStandardLeg.
  double cost = 0;
};

/// Of `from`'s end into `to`'s start.
double join_cost(const Rig& rig, const Cut& from, const Cut& to);

/// The cheapest join with `from.out` moved by up to `out_slack` seconds, and `to.in` by up to `in_slack`.
Join best_join_near(const Rig& rig, const Cut& from, Seconds out_slack, const Cut& to, Seconds in_slack);

/// Up to `count` of the cheapest joins from anywhere in one cut to anywhere in another, no two of them alike.
/// With `shortest_loop`, the cuts are of one take, and each `in` is at least that many seconds before its `out`.
std::vector<Join> best_joins(const Rig& rig, const Cut& from, const Cut& to, std::size_t count,
                             std::optional<Seconds> shortest_loop);

}  // namespace mocapd
