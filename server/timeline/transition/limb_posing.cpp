#include "timeline/transition/limb_posing.hpp"

#include <algorithm>

#include "motion/lane_targets.hpp"
#include "rig/retarget/floor_clearance.hpp"
#include "timeline/placement.hpp"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "timeline/transition/limb_posing.cpp"
#include <hwy/foreach_target.h>

#include "timeline/transition/floor_lanes.inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mocapd::HWY_NAMESPACE {
namespace {

// Metres, for a leg of kStandardLeg.
constexpr float kOffGround = 0.01F;  ///< Of lift, at which contact ends.
constexpr float kStrayOfFirm = 0.006F;
constexpr float kStrayOfPlanted = 0.014F;

// The step that gives a leg its length on each tick. Damping is a share of that length for each radian.
constexpr float kSwingingDamping = 0.29F;
constexpr float kPlantedDamping = 0.054F;
constexpr float kMostStraightening = 0.26F;  ///< As a share of the flexion.
constexpr float kMostBending = 0.5F;         ///< Radians.

using Demands = Transition::Demands;

/// See LimbControls::OfLimb.
struct LimbDemands {
  Vec3s shift;
  Floats bend;
  Vec3s pole;
  Floats pole_share;
};

/// The change of flexion that takes up what is left of `wanted` length. It is one damped step, and never snaps as an
/// exact solution would.
Floats step_towards(const LimbLanes& limb, Floats flexion, Floats wanted, Floats grip) {
  const Floats excess = (limb.length_at(flexion) - wanted) / hn::Max(limb.full_length(), all(1e-9F));
  const Floats slope = hn::Sin(kTag, hn::Max(flexion, all(0)) * all(0.5F)) * all(0.5F);
  const Floats damping = mix(all(kSwingingDamping), all(kPlantedDamping), grip);
  const Floats step = excess * slope / (slope * slope + damping * damping);
  return clamp(step, all(-kMostStraightening) * hn::Abs(flexion), all(kMostBending));
}

/// With a `firmness` of 0 the limb only points at `goal`. With 1 it arrives, the more exactly the greater its `grip`.
void pose_limb(LimbLanes& limb, const LimbDemands& demands, const Vec3s& goal, Floats firmness, Floats grip) {
  Floats flexion = limb.flexion() + demands.bend;
  if (const Flags is_firm = hn::Gt(firmness, all(0)); any(is_firm)) {
    const Floats step = step_towards(limb, flexion, length(goal - limb.root()), grip);
    flexion = flexion + hn::IfThenElseZero(is_firm, firmness * step);
  }
  limb.bend(flexion);
  const Floats openness = smoothstep(kOpenLimb[0], kOpenLimb[1], limb.extension());
  limb.point_at(mix(goal, limb.end_position(), all(1) - hn::Max(openness, firmness)));
  limb.swivel(mix(limb.pole(), demands.pole, demands.pole_share * openness));
}

/// The planned ankle has the noise of the captured foot's rotation, which would shake the knee. So it strays only so
/// far from the leg's `smooth` path: furthest when the toe is planted, and not at all when the foot is free.
Vec3s near_to_smooth(const Vec3s& planned, const Vec3s& smooth, Floats firmness, Floats grip, float size) {
  const Floats most = (all(kStrayOfFirm) * firmness + all(kStrayOfPlanted) * grip) * all(size) + all(1e-6F);
  return mix(smooth, planned, most / hn::Max(length(planned - smooth), most));
}

/// Up to kLanes figures. Either all of their transitions plan the limbs, or none does.
class Group {
 public:
  Group(const Rig& rig, std::span<const PoseInTransition> members)
      : rig_(rig), body_(*rig.humanoid), size_(rig.size()), members_(members), poses_{rig.skeleton} {
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const std::size_t member = std::min(lane, members.size() - 1);  // The spare lanes do the last one's work again.
      poses_.positions[lane] = members[member].pose->positions.data();
      poses_.rotations[lane] = members[member].pose->rotations.data();
      lane_demands_[lane] = &demands_[member];
      guards_props_[lane] = members[member].transition->guards_props() ? 1 : 0;
    }
  }

  void blend() {
    // The floors and the goals are measured from the capture.
    const std::array ankles = both_in_world(poses_, body_.legs[0].end, body_.legs[1].end);
    const std::array wrists = both_in_world(poses_, body_.arms[0].end, body_.arms[1].end);
    const std::array captured_feet = {heights_of(poses_, body_.legs[0], ankles[0]),
                                      heights_of(poses_, body_.legs[1], ankles[1])};
    const Flags guards_props = hn::Gt(load(guards_props_.data()), all(0));
    PropRows captured_props;
    if (any(guards_props)) measure_props(captured_props);

    for (std::size_t member = 0; member < members_.size(); ++member) {
      const PoseInTransition& one = members_[member];
      if (!one.transition->guards_props()) demands_[member].props = {};
      one.transition->begin(rig_, one.time, *one.pose, demands_[member]);
    }

    const std::array floors = {foot_floor(0, captured_feet[0]), foot_floor(1, captured_feet[1])};
    const bool plans_limbs = members_.front().transition->plans_limbs();
    if (plans_limbs) pose_arms(wrists);
    const std::array posed =
        plans_limbs ? pose_legs(ankles, floors) : both_in_world(poses_, body_.legs[0].end, body_.legs[1].end);

    // The whole figure rises for a foot that its leg did not get over the floor, or for a knee, a hand or the head.
    const Floats depth = hn::Max(deepest_under(floors[0], heights_of(poses_, body_.legs[0], posed[0])),
                                 deepest_under(floors[1], heights_of(poses_, body_.legs[1], posed[1])));
    Floats rise = rise_from_depth(depth - all(kFootGive * size_), kLastGive * size_);
    if (any(guards_props)) rise = hn::Max(rise, hn::IfThenElseZero(guards_props, rise_for_props(captured_props)));
    finish(rise, plans_limbs);
  }

 private:
  using PropRows = std::array<std::array<float, kLanes>, PropHeights().size()>;

  /// The four floats that start at `offset` bytes into each lane's demands.
  Quats four_at(std::size_t offset) const {
    return gather([&](std::size_t lane) {
      return reinterpret_cast<const float*>(reinterpret_cast<const std::byte*>(lane_demands_[lane]) + offset);
    });
  }

  /// The four that are where `part` is in the first lane's demands.
  template <class Part>
  Quats four_like(const Part& part) const {
    return four_at(reinterpret_cast<std::uintptr_t>(&part) - reinterpret_cast<std::uintptr_t>(demands_.data()));
  }

  LimbDemands limb_demands(const LimbControls::OfLimb& first) const {
    const Quats end = four_like(first.shift);
    const Quats pole = four_like(first.pole);
    return {vector_part(end), end.w, vector_part(pole), pole.w};
  }

  Vec3s foot_floor(std::size_t side, const Vec3s& captured) const {
    const Quats ankle_and_ball = four_like(demands_[0].feet[side].points[0]);
    const Quats ball_and_tip = four_like(demands_[0].feet[side].points[1]);
    return {hn::Min(ankle_and_ball.x, captured.x + ankle_and_ball.y),
            hn::Min(ball_and_tip.x, captured.y + ball_and_tip.y), hn::Min(ball_and_tip.z, captured.z + ball_and_tip.w)};
  }

  void pose_arms(const std::array<Transforms, 2>& wrists) const {
    const std::array shoulders = both_in_world(poses_, body_.arms[0].upper, body_.arms[1].upper);
    for (std::size_t side = 0; side < 2; ++side) {
      if (body_.arms[side].length <= 0) continue;
      const LimbDemands demands = limb_demands(demands_[0].controls.arms[side]);
      LimbLanes arm(poses_, body_.arms[side], shoulders[side]);
      const Quats hand = arm.end_rotation();
      pose_limb(arm, demands, wrists[side].position + demands.shift, all(0), all(0));
      arm.put_back(hand, poses_);
    }
  }

  /// Gives where the ankles end up.
  std::array<Transforms, 2> pose_legs(const std::array<Transforms, 2>& ankles,
                                      const std::array<Vec3s, 2>& floors) const {
    const std::array hips = both_in_world(poses_, body_.legs[0].upper, body_.legs[1].upper);
    return {pose_leg(0, hips[0], ankles[0], floors[0]), pose_leg(1, hips[1], ankles[1], floors[1])};
  }

  Transforms pose_leg(std::size_t side, const Transforms& hip, const Transforms& captured, const Vec3s& floor) const {
    const Leg& leg = body_.legs[side];
    const LimbDemands demands = limb_demands(demands_[0].controls.legs[side]);
    const Quats shift_and_freedom = four_like(demands_[0].controls.feet[side].shift);
    const Quats turn_and_grip = four_like(demands_[0].controls.feet[side].turn);
    const Floats firmness = all(1) - shift_and_freedom.w;
    const Floats grip = turn_and_grip.w;

    // As FootPlan::ankle_at has it.
    const Quats rotation = from_rotation_vector(vector_part(turn_and_grip)) * captured.rotation;
    const Vec3s planned = captured * all(leg.toe) + vector_part(shift_and_freedom) - rotation * all(leg.toe);
    Transforms ankle{near_to_smooth(planned, captured.position + demands.shift, firmness, grip, size_), rotation};
    tilt_off_floor(poses_, leg, floor, grip, kFootGive * size_, ankle);
    const Floats depth = deepest_under(floor, heights_of(poses_, leg, ankle));
    ankle.position.y = ankle.position.y + rise_from_depth(depth, kFootGive * size_);

    LimbLanes limb(poses_, leg, hip);
    pose_limb(limb, demands, ankle.position, firmness, grip);
    limb.put_back(ankle.rotation, poses_);
    return {limb.end_position(), ankle.rotation};
  }

  void measure_props(PropRows& heights) const {
    const std::array props = props_of(body_);
    for (std::size_t prop = 0; prop < props.size(); ++prop) {
      hn::StoreU(in_world(poses_, props[prop]).position.y, kTag, heights[prop].data());
    }
  }

  Floats rise_for_props(const PropRows& captured) const {
    PropRows depths;
    measure_props(depths);
    Floats rise = all(0);
    for (std::size_t prop = 0; prop < depths.size(); ++prop) {
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        depths[prop][lane] = lane_demands_[lane]->props[prop].under(captured[prop][lane]) - depths[prop][lane];
      }
      rise = hn::Max(rise, rise_from_depth(load(depths[prop].data()), kPropGive * size_));
    }
    return rise;
  }

  void finish(Floats rise, bool plans_limbs) const {
    std::array<float, kLanes> rises;
    hn::StoreU(rise, kTag, rises.data());
    for (std::size_t member = 0; member < members_.size(); ++member) {
      const PoseInTransition& one = members_[member];
      if (rises[member] > 0) shift_figure(rig_, kUp * rises[member], *one.pose);
      for (std::size_t side = 0; plans_limbs && side < 2; ++side) {
        if (demands_[member].controls.lifts[side] > kOffGround) *one.contacts &= static_cast<Contacts>(~(1U << side));
      }
    }
  }

  const Rig& rig_;
  const Humanoid& body_;
  float size_;
  std::span<const PoseInTransition> members_;
  PoseLanes poses_;
  std::array<Demands, kLanes> demands_;  ///< For each member.
  std::array<const Demands*, kLanes> lane_demands_;
  std::array<float, kLanes> guards_props_;
};

}  // namespace

void blend_humanoids(const Rig& rig, std::span<const PoseInTransition> poses) {
  for (std::size_t first = 0; first < poses.size(); first += kLanes) {
    Group(rig, poses.subspan(first, std::min(kLanes, poses.size() - first))).blend();
  }
}

}  // namespace mocapd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mocapd {

HWY_EXPORT(blend_humanoids);

void apply_transitions(const Rig& rig, std::span<PoseInTransition> poses) {
  if (poses.empty()) return;
  if (!rig.humanoid) {
    Transition::Demands unused;
    for (const PoseInTransition& one : poses) one.transition->begin(rig, one.time, *one.pose, unused);
    return;
  }
  const std::span unplanned =
      std::ranges::partition(poses, [](const PoseInTransition& one) { return one.transition->plans_limbs(); });
  HWY_DYNAMIC_DISPATCH(blend_humanoids)(rig, poses.first(poses.size() - unplanned.size()));
  HWY_DYNAMIC_DISPATCH(blend_humanoids)(rig, unplanned);
}

}  // namespace mocapd
#endif
