#pragma once

#include <vector>

#include "timeline/transition/curve_gaps.hpp"
#include "timeline/transition/seam_poses.hpp"

namespace mocapd {

/// Closes the gap at a seam by bending both motions towards each other, each by half, and fading that away.
/// Unlike a crossfade it needs nothing from outside the cuts, and keeps their detail.
/// With Sides::AfterOnly, the incoming motion bends by all of the gap.
class SplitOffset {
 public:
  /// `seconds` is how far it reaches on each side.
  SplitOffset(const Rig& rig, const SeamPoses& around, double seconds, Sides sides);

  /// 1 at the seam, down to 0 where the offset ends.
  float strength(SeamTime time) const;

  /// Adds the offset to a pose from SeamMotion::sample. Real-time safe.
  void apply(const Rig& rig, SeamTime time, Pose& pose) const;
  /// Starts to fetch what that reads from outside this object.
  void prefetch(Prefetcher& prefetcher) const;

 private:
  struct Shift {
    JointIndex joint = 0;
    Gap gap;
  };

  double seconds_;
  float share_;               ///< Of the gap, on each side.
  std::vector<float> turns_;  ///< Rows x, y and z of each joint's gap in rotation, then the same of its rate.
  std::vector<Shift> shifts_;
  CurveGaps curves_;

  // The pelvis is blended in the world, since a root above it may be far away and turned any way.
  Gap pelvis_shift_;
  Gap pelvis_turn_;
  Gap handed_over_;  ///< The part of the gap in height that moves from the outgoing half to the incoming.
};

}  // namespace mocapd
