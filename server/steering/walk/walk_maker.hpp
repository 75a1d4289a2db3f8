#pragma once

#include "steering/walk/route.hpp"

namespace mocapd {

/// The furthest that a walk's pelvis ever is from its route, in metres for a leg of kStandardLeg.
inline constexpr double kWidestSwayOfWalks = 0.07;

/// Fits a gait's steps to a route, which begins at the start's waypoint. One that goes to a mark ends with the pelvis
/// exactly over that, facing exactly as asked. `seed` chooses how a figure stands that starts from rest.
Walk make_walk(const Gait& gait, const WalkStart& start, const Route& route,
               std::optional<std::uint64_t> seed = std::nullopt);

/// The next second and a half at a velocity, or for none a stop.
Walk walk_along(const Gait& gait, const WalkStart& start, const GroundPoint& velocity);

}  // namespace mocapd
