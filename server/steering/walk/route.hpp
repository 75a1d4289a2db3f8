#pragma once

// Where a figure goes is settled first, and its steps are then fitted to that. So it arrives exactly, whatever its gait
// has in it, and a crowd can be planned without posing anyone.

#include "steering/gait/gait.hpp"

namespace mocapd {

inline constexpr Seconds kLongestWalk = 600_s;

/// A stretch of a clip that is played as it is, and not matched.
struct Idle {
  const GaitClip* clip = nullptr;
  std::size_t first = 0;  ///< Frames of the clip.
  std::size_t last = 0;

  Seconds duration() const { return clip->step() * static_cast<double>(last - first); }
};

/// A way across the stage. Its times count from its start, and after its end it stays where it is.
struct Route {
  static constexpr Seconds kStep = 1.0_s / 30;

  std::vector<Waypoint> points;
  bool stops = true;  ///< If not, it is still moving at its end.
  std::optional<Idle> idle;
  Mark mark;  ///< See Walk.
  std::vector<Seconds> via_passed;

  Seconds duration() const { return kStep * static_cast<double>(points.size() - 1); }
  /// Before its start, it carries straight on.
  Waypoint at(Seconds seconds) const;
};

/// Throws InputError, with the path `to` or `pace`, if the mark is too far or too fast.
Route route_to(const Gait& gait, const Waypoint& from, const Mark& mark);

/// Towards a velocity, facing along it, for `length`. It is no faster than the gait can go.
Route route_along(const Gait& gait, const Waypoint& from, GroundPoint velocity, Seconds length);

/// To a stop, wherever that turns out to be.
Route route_to_rest(const Waypoint& from);

/// As the idle itself goes, and then to a stop.
Route route_of(const Idle& idle, const Waypoint& from);

/// Throws InputError, with the path `pace`, if the gait cannot go so fast.
void check_pace(const Gait& gait, std::optional<double> pace);

}  // namespace mocapd
