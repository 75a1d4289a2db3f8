#include "timeline/transition/foot_plan.hpp"

namespace mocapd {

Transform FootPlan::ankle_at(const Leg& leg, const SplineWeights& weights, const Transform& captured) const {
  const Quat rotation = from_rotation_vector(turn.at(weights)) * captured.rotation;
  return {captured * leg.toe + shift.at(weights) - rotation * leg.toe, rotation};
}

}  // namespace mocapd
