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
constexpr float kOffGround = 0.01F;   ///< Of lift, at which contact ends.
constexpr float kStrayOfFirm = 0.006F;
constexpr float kStrayOfPlanted = 0.014F;

/// Nothing if there is no time to step.
std::optional<Knots> knots_for(double seconds, Sides sides) {
  const std::size_t most = sides == Sides::Both ? Knots::kMostHalf : 2 * Knots::kMostHalf - 1;
  const std::size_t spans = std::min(static_cast<std::size_t>(std::lround(seconds * kKnotRate)), most);
  const std::size_t seam = sides == Sides::Both ? spans : 1;
  if (seam + spans < 2 * Knots::kLeastHalf) return std::nullopt;
  return Knots{seam, seam + spans, seconds / static_cast<double>(spans)};
}

/// The planned ankle has the noise of the captured foot's rotation, which would shake the knee. So it strays only so
/// far from the leg's `smooth` path: furthest when the toe is planted, and not at all when the foot is free.
Vec3 near_to_smooth(const Vec3& planned, const Vec3& smooth, float firmness, float grip, float size) {
  const float most = (kStrayOfFirm * firmness + kStrayOfPlanted * grip) * size + 1e-6F;
  return smooth + (planned - smooth) * (most / std::max(glm::distance(planned, smooth), most));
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

  auto limbs = std::make_unique<Limbs>(Limbs{knots});
  limbs->feet = plan_feet(motion, around, knots, poses, limbs->dip);
  for (std::size_t knot = 0; knot < knots.count(); ++knot) {
    shift_figure(rig, -kUp * SplineWeights(knots, knots.time(knot)).of(limbs->dip), poses.blended[knot]);
    if (knot % 2 == 0 && has_low_prop(rig, poses.blended[knot])) limbs->is_floor_work = true;
  }

  for (std::size_t side = 0; side < 2; ++side) {
    const LimbPlanner arm(rig.skeleton, rig.humanoid->arms[side], knots, poses, around);
    limbs->arms[side] = arm.plan(arm.blended_ends(), {}, Vec3(0));

    const Leg& leg = rig.humanoid->legs[side];
    const LimbPlanner planner(rig.skeleton, leg, knots, poses, around);
    const FootPlan& foot = limbs->feet[side];
    Knots::Array<Vec3> goals = planner.blended_ends();
    Knots::Array<float> firmness{};
    for (std::size_t knot = knots.is_one_sided() ? knots.seam + 1 : 0; knot < knots.count(); ++knot) {
      const SplineWeights weights(knots, knots.time(knot));
      const auto [ankle, floor] = captured_foot(rig, side, knots.time(knot), poses.captured[knot]);
      Transform goal = foot.ankle_at(leg, weights, ankle);
      goal.position = glm::mix(goal.position, goals[knot], weights.of(foot.freedom));
      goals[knot] = raised_to_floor(rig, leg, floor, goal, poses.blended[knot]).position;
      firmness[knot] = 1 - weights.of(foot.freedom);
    }
    limbs->legs[side] = planner.plan(goals, firmness, foot.braking);
  }
  limbs_ = std::move(limbs);
}

Transition::CapturedFoot Transition::captured_foot(const Rig& rig, std::size_t side, SeamTime time,
                                                   const Pose& captured) const {
  const Leg& leg = rig.humanoid->legs[side];
  const Transform ankle = world_transform(rig.skeleton, captured, leg.end);
  const FootHeights heights = heights_of(rig.skeleton, leg, captured, ankle);
  return {ankle, guard_.foot_floor(side, heights, time, offset_.strength(time))};
}

void Transition::blend_body(const Rig& rig, SeamTime time, Pose& pose) const {
  const auto height = [&] { return world_transform(rig.skeleton, pose, rig.pelvis).position.y; };
  const float floor = guard_.pelvis_floor(height(), time, offset_.strength(time));
  offset_.apply(rig, time, pose);

  // It may come down fast, so it is braked more evenly than rise_to_floor would.
  const float depth = std::max(floor - height(), 0.0F);
  const float give = kPelvisGive * rig.size();
  shift_figure(rig, kUp * (depth - give * std::tanh(depth / give)), pose);
}

void Transition::pose_arm(const Rig& rig, std::size_t side, const SplineWeights& weights, const Vec3& wrist,
                          Pose& pose) const {
  const LimbPlan& plan = limbs_->arms[side];
  PosedLimb arm(rig.skeleton, rig.humanoid->arms[side], pose);
  const Quat hand = arm.end().rotation;
  plan.pose(arm, weights, wrist + plan.shift.at(weights), 0, 0);
  arm.put_back(hand, pose);
}

void Transition::pose_leg(const Rig& rig, std::size_t side, const SplineWeights& weights, const CapturedFoot& captured,
                          Pose& pose) const {
  const Leg& leg = rig.humanoid->legs[side];
  const LimbPlan& plan = limbs_->legs[side];
  const FootPlan& foot = limbs_->feet[side];
  const float firmness = 1 - weights.of(foot.freedom);
  const float grip = weights.of(foot.grip);

  Transform ankle = foot.ankle_at(leg, weights, captured.ankle);
  ankle.position =
      near_to_smooth(ankle.position, captured.ankle.position + plan.shift.at(weights), firmness, grip, rig.size());
  ankle = tilted_off_floor(rig, leg, captured.floor, grip, ankle, pose);
  ankle = raised_to_floor(rig, leg, captured.floor, ankle, pose);

  PosedLimb limb(rig.skeleton, leg, pose);
  plan.pose(limb, weights, ankle.position, firmness, grip);
  limb.put_back(ankle.rotation, pose);
}

Contacts Transition::apply(const Rig& rig, SeamTime time, Pose& pose) const {
  if (!rig.humanoid) {
    blend_body(rig, time, pose);
    return 0;
  }
  const std::array feet = {captured_foot(rig, 0, time, pose), captured_foot(rig, 1, time, pose)};
  const std::array wrists = {world_transform(rig.skeleton, pose, rig.humanoid->arms[0].end).position,
                             world_transform(rig.skeleton, pose, rig.humanoid->arms[1].end).position};
  const bool guards_props = !limbs_ || limbs_->is_floor_work;
  const PropHeights props = guards_props ? guard_.prop_floors(rig, pose, time, offset_.strength(time)) : PropHeights();
  blend_body(rig, time, pose);

  Contacts lifted = 0;
  if (limbs_) {
    const SplineWeights weights(limbs_->knots, time);
    shift_figure(rig, -kUp * weights.of(limbs_->dip), pose);
    for (std::size_t side = 0; side < 2; ++side) {
      pose_arm(rig, side, weights, wrists[side], pose);
      pose_leg(rig, side, weights, feet[side], pose);
      if (weights.of(limbs_->feet[side].lift) > kOffGround) lifted |= static_cast<Contacts>(1U << side);
    }
  }
  const float rise = rise_for_feet(rig, {feet[0].floor, feet[1].floor}, pose);
  shift_figure(rig, kUp * (guards_props ? std::max(rise, rise_for_props(rig, props, pose)) : rise), pose);
  return lifted;
}

}  // namespace mocapd
