#pragma once

#include <optional>

#include "timeline/transition/floor_guard.hpp"
#include "timeline/transition/limb_curves.hpp"
#include "timeline/transition/split_offset.hpp"

namespace mocapd {

/// How one motion blends into the next: at a seam of a playlist, on both sides of it, or after a live change.
///
/// Every joint gets an offset that fades away. A humanoid's feet are then put where they are planned to be, and its
/// limbs are steadied. It is solved once, and is immutable. Where there is no gap it changes nothing.
class Transition {
 public:
  /// The body blends for `seconds` on each of the sides. The feet take longer, but no more than `room`.
  Transition(const SeamMotion& motion, Seconds seconds, Sides sides, Seconds room);

  struct Extent {
    Seconds reach{};
    bool plans_limbs = false;
  };

  /// What one would do that has those arguments, unless the two motions are too far apart for the feet to be planned.
  static Extent widest_extent(const Rig& rig, Seconds seconds, Sides sides, Seconds room);

  /// The seconds on each side in which it changes the pose.
  Seconds reach() const { return Seconds(reach_); }
  bool plans_limbs() const { return limbs_.has_value(); }
  /// If not, only the feet come near the floor.
  bool guards_props() const { return guards_props_; }

  /// What it asks of a humanoid's limbs at one moment.
  struct Demands {
    LimbControls controls;  ///< Only if it plans the limbs.
    std::array<FootFloor, 2> feet;
    PropFloors props;  ///< Only if it guards them.
  };

  // These two are real-time safe. See apply_transitions, which does the whole of a blend.

  /// Gives a pose from SeamMotion::sample its offsets, which leaves only its limbs to do.
  void begin(const Rig& rig, SeamTime time, Pose& pose, Demands& demands) const;
  /// Starts to fetch what that reads from outside this object.
  void prefetch(SeamTime time, Prefetcher& prefetcher) const;

 private:
  Transition(const SeamMotion& motion, const SeamPoses& around, double seconds, Sides sides, double room);

  void plan_limbs(const SeamMotion& motion, const SeamPoses& around, const Knots& knots);
  void blend_body(const Rig& rig, SeamTime time, Pose& pose) const;

  SplitOffset offset_;
  FloorGuard guard_;
  std::optional<LimbCurves> limbs_;
  bool guards_props_ = true;
  double reach_;
};

}  // namespace mocapd
