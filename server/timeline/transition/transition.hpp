#pragma once

#include <memory>

#include "timeline/transition/floor_guard.hpp"
#include "timeline/transition/foot_plan.hpp"
#include "timeline/transition/limb_plan.hpp"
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
  bool plans_limbs() const { return limbs_ != nullptr; }

  /// Blends a pose from SeamMotion::sample. Returns the feet that an added step has off the ground. Real-time safe.
  Contacts apply(const Rig& rig, SeamTime time, Pose& pose) const;

 private:
  struct Limbs {
    Knots knots;
    Knots::Array<float> dip{};  ///< How far the pelvis comes down so that the legs reach.
    std::array<FootPlan, 2> feet;
    std::array<LimbPlan, 2> legs;
    std::array<LimbPlan, 2> arms;
    bool is_floor_work = false;  ///< If not, only the feet come near the floor.
  };

  /// What the capture has a foot doing, and how low it may go.
  struct CapturedFoot {
    Transform ankle;
    FootHeights floor{0};
  };

  Transition(const SeamMotion& motion, const SeamPoses& around, double seconds, Sides sides, double room);

  void plan_limbs(const SeamMotion& motion, const SeamPoses& around, const Knots& knots);
  CapturedFoot captured_foot(const Rig& rig, std::size_t side, SeamTime time, const Pose& captured) const;
  void blend_body(const Rig& rig, SeamTime time, Pose& pose) const;
  void pose_arm(const Rig& rig, std::size_t side, const SplineWeights& weights, const Vec3& wrist, Pose& pose) const;
  void pose_leg(const Rig& rig, std::size_t side, const SplineWeights& weights, const CapturedFoot& captured,
                Pose& pose) const;

  SplitOffset offset_;
  FloorGuard guard_;
  std::unique_ptr<const Limbs> limbs_;
  double reach_;
};

}  // namespace mocapd
