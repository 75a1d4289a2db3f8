#pragma once

#include "motion/contacts.hpp"
#include "timeline/offset_curve.hpp"
#include "timeline/split_offset.hpp"

namespace mocapd {

/// Where the feet go around a seam, so that the blend of the body above them does not drag them.
struct FootPlan {
  struct Foot {
    OffsetCurve shift;           ///< Added to the captured toe.
    OffsetCurve turn;            ///< Added to the captured foot, about the toe, as a rotation vector.
    Knots::Array<float> lift{};  ///< The height of an added step. It is part of `shift`, and tells of contact.
    float toe_floor = 0;         ///< The heights that the toe and the ankle must not sink through.
    float ankle_floor = 0;
    Knots::Array<float> least_flexion{};  ///< The straightest that the blend may leave the knee. See LegGoal.
  };

  Knots knots;
  std::array<Foot, 2> feet;
  Knots::Array<float> dip{};  ///< How far the pelvis comes down so that the legs reach.

  /// Blends a pose from Junction::sample by `offset`, and puts its feet where they belong.
  /// Returns the feet that an added step has off the ground. Real-time safe.
  Contacts apply(const Capture& rig, const SplitOffset& offset, SeamTime time, Pose& pose) const;
};

}  // namespace mocapd
