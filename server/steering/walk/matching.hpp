#pragma once

#include "steering/walk/route.hpp"

namespace mocapd {

/// How much of a captured motion a route calls for.
struct Fit {
  double tempo = 1;  ///< How fast the capture plays.
  float stride = 1;  ///< The share of its stride. It is negative for a step backwards.
  float vigour = 1;  ///< The share of its pose, against standing still.
};

Fit fit_of(const Route& route, Seconds now, const Waypoint& captured, double size);

/// What one frame of a walk is made from.
struct MatchedFrame {
  GaitTime time;
  double frames_a_second = 0;  ///< Of the clip. It is negative where standing plays backwards.
  bool is_jump = false;        ///< It does not follow from the frame before.
};

/// How long after its route's end a walk has come to rest.
inline constexpr Seconds kSettling = 0.4_s;

/// Chooses the gait's motion for so many frames of a route, by motion matching.
/// `seed` chooses how a figure stands that starts from rest.
std::vector<MatchedFrame> match_route(const Gait& gait, const WalkStart& start, const Route& route, std::size_t frames,
                                      std::optional<std::uint64_t> seed);

}  // namespace mocapd
