#pragma once

#include "timeline/transition/offset_curve.hpp"

namespace mocapd {

/// Where a foot goes around a seam, so that the blend of the body above it does not drag it.
struct FootPlan {
  OffsetCurve shift;  ///< Added to the captured toe.
  OffsetCurve turn;   ///< Added to the captured foot, about the toe, as a rotation vector.

  Knots::Array<float> lift{};  ///< The height of an added step. It is part of `shift`, and tells of contact.

  /// 1 where the foot is high in the air, and goes where the blend of its leg takes it. 0 where it goes as planned.
  Knots::Array<float> freedom{};

  Knots::Array<float> grip{};  ///< 1 where the toe is planted, down to 0 where it swings.

  /// The velocity that a fast foot loses at once, when a live change plants it. It would otherwise skid a long way.
  Vec3 braking{0};

  /// Where the plan has the ankle, given where the capture has it. Real-time safe.
  Transform ankle_at(const Leg& leg, const SplineWeights& weights, const Transform& captured) const;
};

}  // namespace mocapd
