#include "timeline/transition/transition.hpp"

#include <algorithm>

#include "timeline/placement.hpp"
#include "timeline/transition/foot_planner.hpp"

namespace mocapd {
namespace {

/// The feet take this many times as long as the body, since each has to wait until it is in the air.
constexpr double kFeetToBody = 5.0 / 3;
constexpr double kLongestForFeet = 1;  ///< Seconds, on both sides together.
constexpr double kKnotRate = 30;

// Metres, for a leg of kStandardLeg.
constexpr float kFurthestGap = 1;     ///< Between the two pelvises. Further apart, the cuts were not meant to meet.
constexpr float kPelvisGive = 0.14F;  ///< That it may sink under its floor, so that it settles without a jolt.

/// Nothing if there is no time to step.
std::optional<Knots> knots_for(double seconds, Sides sides) {
  const std::size_t most = sides == Sides::Both ? Knots::kMostHalf : 2 * Knots::kMostHalf - 1;
  const std::size_t spans = std::min(static_cast<std::size_t>(std::lround(seconds * kKnotRate)), most);
  const std::size_t seam = sides == Sides::Both ? spans : 1;
  if (seam + spans < 2 * Knots::kLeastHalf) return std::nullopt;
  return Knots{seam, seam + spans, seconds / static_cast<double>(spans)};
}

}  // namespace

Transition::Transition(const SeamMotion& motion, Seconds seconds, Sides sides, Seconds room)
    : Transition(motion, SeamPoses(motion), std::min(seconds, room).count(), sides, room.count()) {}

Transition::Transition(const SeamMotion& motion, const SeamPoses& around, double seconds, Sides sides, double room)
    : offset_(motion.rig, around, seconds, sides), guard_(motion, around, sides), reach_(seconds) {
  const Rig& rig = motion.rig;
  const Extent extent = widest_extent(rig, Seconds(seconds), sides, Seconds(room));
  if (!extent.plans_limbs) return;

  const auto pelvis = [&](const Pose& pose) { return world_transform(rig.skeleton, pose, rig.pelvis).position; };
  if (glm::length(across(around.position_gap(pelvis).size, kUp)) > kFurthestGap * rig.size()) return;
  reach_ = extent.reach.count();
  plan_limbs(motion, around, *knots_for(reach_, sides));
}

Transition::Extent Transition::widest_extent(const Rig& rig, Seconds seconds, Sides sides, Seconds room) {
  const Seconds longest(sides == Sides::Both ? kLongestForFeet / 2 : kLongestForFeet);
  const Seconds for_feet = std::min(std::max(seconds, std::min(seconds * kFeetToBody, longest)), room);
  const bool has_legs = rig.humanoid && std::min(rig.humanoid->legs[0].length, rig.humanoid->legs[1].length) >= 1e-6F;
  if (has_legs && knots_for(for_feet.count(), sides)) return {for_feet, true};
  return {std::min(seconds, room)};
}

void Transition::plan_limbs(const SeamMotion& motion, const SeamPoses& around, const Knots& knots) {
  const Rig& rig = motion.rig;
  KnotPoses poses;
  for (std::size_t knot = 0; knot < knots.count(); ++knot) {
    const bool is_shown = knots.is_one_sided() && knot <= knots.seam;
    poses.captured.push_back(is_shown ? around.last() : motion.pose_at(knots.time(knot)));
    poses.blended.push_back(poses.captured.back());
    if (!is_shown) blend_body(rig, knots.time(knot), poses.blended.back());
  }

  LimbPlans plans;
  plans.feet = plan_feet(motion, around, knots, poses, plans.dip);
  guards_props_ = false;
  for (std::size_t knot = 0; knot < knots.count(); ++knot) {
    shift_figure(rig, -kUp * SplineWeights(knots, knots.time(knot)).of(plans.dip), poses.blended[knot]);
    if (knot % 2 == 0 && has_low_prop(rig, poses.blended[knot])) guards_props_ = true;
  }

  for (std::size_t side = 0; side < 2; ++side) {
    const LimbPlanner arm(rig.skeleton, rig.humanoid->arms[side], knots, poses, around);
    plans.arms[side] = arm.plan(arm.blended_ends(), {}, Vec3(0));

    const Leg& leg = rig.humanoid->legs[side];
    const LimbPlanner planner(rig.skeleton, leg, knots, poses, around);
    const FootPlan& foot = plans.feet[side];
    Knots::Array<Vec3> goals = planner.blended_ends();
    Knots::Array<float> firmness{};
    for (std::size_t knot = knots.is_one_sided() ? knots.seam + 1 : 0; knot < knots.count(); ++knot) {
      const SplineWeights weights(knots, knots.time(knot));
      const Transform ankle = world_transform(rig.skeleton, poses.captured[knot], leg.end);
      const FootHeights floor = guard_.foot_floor(side, knots.time(knot), offset_.strength(knots.time(knot)))
                                    .under(heights_of(rig.skeleton, leg, poses.captured[knot], ankle));
      Transform goal = foot.ankle_at(leg, weights, ankle);
      goal.position = glm::mix(goal.position, goals[knot], weights.of(foot.freedom));
      goals[knot] = raised_to_floor(rig, leg, floor, goal, poses.blended[knot]).position;
      firmness[knot] = 1 - weights.of(foot.freedom);
    }
    plans.legs[side] = planner.plan(goals, firmness, foot.braking);
  }
  limbs_.emplace(knots, plans);
}

void Transition::blend_body(const Rig& rig, SeamTime time, Pose& pose) const {
  const auto height = [&] { return world_transform(rig.skeleton, pose, rig.pelvis).position.y; };
  const float floor = guard_.pelvis_floor(height(), time, offset_.strength(time));
  offset_.apply(rig, time, pose);

  // It may come down fast, so it is braked more evenly than rise_to_floor would.
  const float depth = std::max(floor - height(), 0.0F);
  const float give = kPelvisGive * rig.size();
  if (depth > 0) shift_figure(rig, kUp * (depth - give * std::tanh(depth / give)), pose);
}

void Transition::begin(const Rig& rig, SeamTime time, Pose& pose, Demands& demands) const {
  blend_body(rig, time, pose);
  const float strength = offset_.strength(time);
  demands.feet = {guard_.foot_floor(0, time, strength), guard_.foot_floor(1, time, strength)};
  if (guards_props_) demands.props = guard_.prop_floors(time, strength);
  if (!limbs_) return;
  limbs_->sample(time, demands.controls);
  if (demands.controls.dip != 0) shift_figure(rig, -kUp * demands.controls.dip, pose);
}

void Transition::prefetch(SeamTime time, Prefetcher& prefetcher) const {
  offset_.prefetch(prefetcher);
  if (limbs_) limbs_->prefetch(time, prefetcher);
}

}  // namespace mocapd
