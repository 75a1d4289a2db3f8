#pragma once

#include <vector>

#include "timeline/junction.hpp"

namespace mocapd {

/// Where a blend may change the motion.
enum class Sides { Both, AfterOnly };

/// Closes the gap at a seam by bending both cuts towards each other, each by half, and fading that away.
/// Unlike a crossfade it needs nothing from outside the cuts, and keeps their detail.
/// With Sides::AfterOnly, the incoming motion bends by all of the gap.
class SplitOffset {
 public:
  SplitOffset() = default;

  /// `seconds` is how far it reaches on each side.
  SplitOffset(const Capture& rig, const SeamPoses& around, double seconds, Sides sides);

  /// Adds the offset to a pose from Junction::sample. Real-time safe.
  void apply(SeamTime time, Pose& pose) const;

 private:
  struct Shift {
    JointIndex joint = 0;
    Gap gap;
  };

  double seconds_ = 0;
  double share_ = 0;          ///< Of the gap, on each side.
  std::vector<float> turns_;  ///< Rows x, y and z of each joint's gap in rotation, then the same of its rate.
  std::vector<Shift> shifts_;
  Shift handed_over_;  ///< The part of the carrier's gap in height that moves from the outgoing half to the incoming.
};

}  // namespace mocapd
