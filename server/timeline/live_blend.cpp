#include "timeline/live_blend.hpp"

#include <algorithm>

#include "timeline/foot_planner.hpp"

namespace mocapd {
namespace {

/// Over which a velocity is measured. Any shorter, and a capture's noise is taken for a swing and carried on.
constexpr double kGlanceSeconds = 1.0 / 40;

/// Feet take this many times as long as the body, since each has to wait until it is in the air.
constexpr double kFeetToBody = 1.6;
constexpr double kLongestForFeet = 1;

/// Metres and radians, summed over the joints.
float difference(const Pose& a, const Pose& b) {
  float sum = 0;
  for (JointIndex joint = 0; joint < a.size(); ++joint) {
    sum +=
        glm::distance(a.positions[joint], b.positions[joint]) + angle_between(a.rotations[joint], b.rotations[joint]);
  }
  return sum;
}

/// The pose at the change, between the two that its velocity gives a moment before and after.
SeamPoses::Three glance_at(const Capture& rig, const LiveMotion& motion) {
  SeamPoses::Three seen;
  for (std::size_t n = 0; n < seen.size(); ++n) {
    seen[n] = Pose(rig.skeleton().size());
    motion.sample(static_cast<double>(n) * (motion.ends_here ? -kGlanceSeconds : kGlanceSeconds), seen[n]);
  }
  // One of the two spans may hold a hard cut, which is no velocity.
  const std::size_t calm = difference(seen[0], seen[1]) <= 2 * difference(seen[1], seen[2]) ? 0 : 1;
  const Pose& earlier = seen[motion.ends_here ? calm + 1 : calm];
  const Pose& later = seen[motion.ends_here ? calm : calm + 1];
  return {moved_like(seen[0], later, earlier), seen[0], moved_like(seen[0], earlier, later)};
}

/// Whether the plan holds a foot so far from where the body is going that its thigh would whirl round to reach it,
/// as when the figure leaves a ladder for the floor.
bool wrenches_a_leg(const Capture& rig, const FootPlan& feet, const SplitOffset& offset, const LiveMotion& incoming) {
  constexpr double kWidestSwing = to_radians(75);
  Pose planned(rig.skeleton().size());
  Pose plain;
  // Twice to a knot, since an ankle that passes close by the hip flips the thigh in an instant.
  for (std::size_t half = 1; half < 2 * (feet.knots.last - feet.knots.seam); ++half) {
    const SeamTime time = SeamTime::after_by(static_cast<double>(half) * feet.knots.step / 2);
    incoming.sample(time.seconds, planned);
    offset.apply(time, plain = planned);
    feet.apply(rig, offset, time, planned);
    for (const Leg& leg : rig.humanoid->legs) {
      if (angle_between(planned.rotations[leg.hip], plain.rotations[leg.hip]) > kWidestSwing) return true;
    }
  }
  return false;
}

}  // namespace

LiveBlend::LiveBlend(const Capture& rig, const LiveMotion& outgoing, const LiveMotion& incoming, double seconds)
    : reach_(seconds) {
  const SeamPoses around(glance_at(rig, outgoing), glance_at(rig, incoming), static_cast<float>(kGlanceSeconds));
  offset_ = SplitOffset(rig, around, seconds, Sides::AfterOnly);

  const SeamMotion motion{rig, outgoing.take, incoming.take, [&](SeamTime time, Pose& pose) {
                            if (time.after) return incoming.sample(time.seconds, pose);
                            pose = around.last();
                          }};
  const double for_feet = std::max(seconds, std::min(seconds * kFeetToBody, kLongestForFeet));
  feet_ = plan_feet(motion, around, offset_, for_feet, Sides::AfterOnly);
  if (feet_ && wrenches_a_leg(rig, *feet_, offset_, incoming)) feet_.reset();
  if (feet_) reach_ = for_feet;
}

void LiveBlend::apply(const Capture& rig, double seconds, Figure& figure) const {
  if (!feet_) return offset_.apply(SeamTime::after_by(seconds), figure.pose);
  figure.contacts &= static_cast<Contacts>(~feet_->apply(rig, offset_, SeamTime::after_by(seconds), figure.pose));
}

bool move_alike(const Capture& rig, const LiveMotion& a, const LiveMotion& b) {
  constexpr float kRoundingError = 5e-4F;
  return std::ranges::equal(glance_at(rig, a), glance_at(rig, b),
                            [](const Pose& one, const Pose& other) { return difference(one, other) < kRoundingError; });
}

}  // namespace mocapd
