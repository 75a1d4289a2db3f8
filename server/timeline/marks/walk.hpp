#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "rig/take.hpp"
#include "timeline/figure.hpp"
#include "timeline/marks/mark.hpp"

namespace mocapd {

/// Where a figure is on the stage at one moment, and how that is changing, without the sway of its strides.
struct Waypoint {
  GroundPoint position{0};
  GroundPoint velocity{0};
  GroundPoint acceleration{0};
  double yaw = 0;  ///< It counts whole turns.
  double turn_rate = 0;

  Placement stance() const { return Placement::taking(GroundPoint(0), position, yaw); }
};

/// Between two that are `apart`, on the curve that has the velocity of each.
Waypoint between(const Waypoint& from, const Waypoint& to, Seconds apart, double share);

class WalkPlanner;

/// The motion that a walk takes over from. It starts on this very pose, at this velocity, so it needs no blend.
struct WalkStart {
  Waypoint waypoint;
  Pose pose;    ///< Local, with the waypoint's position as its origin. If it is empty, the figure stands at rest.
  Pose before;  ///< The same, `step` earlier.
  Seconds step{};

  // One that continues another walk keeps in step with it.
  const WalkPlanner* planner = nullptr;
  double phase = 0;
};

/// From two figures of a motion that are `step` apart. `now` has a heading. With a negative step, `other` is the later.
WalkStart walk_start_between(const Rig& rig, Figure other, Figure now, Seconds step);

/// Motion that a gait has made for one way across the stage. It is immutable. One that comes to a stop stands for ever.
struct Walk {
  std::shared_ptr<const Take> take;
  Placement placement;  ///< From the take's space to the stage.
  Seconds start{};      ///< On the clock of whatever plays it, as are the arguments below.
  Seconds standing{};   ///< So much of the end of the take plays to and fro, once it has been reached.
  Seconds arrival{};    ///< The time in the take by which it has come to rest, if it does.

  // These two have an entry for each frame of the take.
  std::vector<Waypoint> waypoints;
  std::vector<double> phases;  ///< Only its planner knows what they mean.
  std::shared_ptr<const WalkPlanner> planner;

  Mark mark;                        ///< That it goes to, if any, with the yaw that it ends with.
  std::vector<Seconds> via_passed;  ///< When it passes each point on the way, in the take.

  /// Real-time safe, as is `sample`.
  Seconds take_time(Seconds seconds) const;
  void sample(const Rig& rig, Seconds seconds, Figure& figure) const;

  Waypoint waypoint_at(Seconds seconds) const;
  /// For a walk that is to take over from this one.
  WalkStart start_at(const Rig& rig, Seconds seconds) const;
  /// Without the points that it has passed.
  Mark mark_from(Seconds seconds) const;
  Walk moved(const Placement& move) const;
};

/// Makes walks for one rig. Any thread may use it.
class WalkPlanner {
 public:
  virtual ~WalkPlanner() = default;

  /// Throws InputError, with the path of a field of the mark, if it is too far or too fast.
  virtual Walk walk_to(const WalkStart& start, const Mark& mark) const = 0;
};

}  // namespace mocapd
