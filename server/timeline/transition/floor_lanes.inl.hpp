// Keeps feet over their floors, with one figure in each lane. A foot's heights are as in FootHeights.

// Highway has this file read again for each instruction set.
#if defined(MOCAPD_TIMELINE_FLOOR_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef MOCAPD_TIMELINE_FLOOR_LANES
#undef MOCAPD_TIMELINE_FLOOR_LANES
#else
#define MOCAPD_TIMELINE_FLOOR_LANES
#endif

#include "motion/pose_lanes.inl.hpp"
#include "rig/retarget/floor_clearance.hpp"

HWY_BEFORE_NAMESPACE();
namespace mocapd::HWY_NAMESPACE {

// Metres, for a leg of kStandardLeg.
constexpr float kLastGive = 0.003F;  ///< That a foot may sink beyond kFootGive, before the whole figure rises.
constexpr float kPropGive = 0.03F;

/// See rise_to_floor.
HWY_INLINE Floats rise_from_depth(Floats depth, float give) {
  depth = hn::Max(depth, all(0));
  return depth * depth / (depth + all(give));
}

HWY_INLINE Floats deepest_under(const Vec3s& floor, const Vec3s& heights) {
  const Vec3s depths = floor - heights;
  return hn::Max(hn::Max(depths.x, depths.y), depths.z);
}

inline Vec3s heights_of(const PoseLanes& poses, const Leg& leg, const Transforms& ankle) {
  const Vec3s tip = relative_to(poses, leg.end, leg.tip.joint) * all(leg.tip.offset);
  return {ankle.position.y, (ankle * all(leg.toe)).y, (ankle * tip).y};
}

/// See the one for a single lever.
inline Quats tilt_up(const Vec3s& lever, Floats rise) {
  const Floats size = length(lever);
  const Floats now = hn::Acos(kTag, clamp(hn::Neg(lever.y) / size, all(-1), all(1)));
  const Floats raised = hn::Acos(kTag, clamp(hn::Neg(lever.y + rise) / size, all(-1), all(1)));
  const Floats angle = hn::Min(hn::Min(raised - now, all(3) * now), all(kMostTilt));
  const Quats tilt = from_rotation_vector(direction_of(cross(lever, all(kUp))) * angle);
  return choose(hn::Gt(size, all(1e-6F)), tilt, all(kNoRotation));
}

/// Tilts a foot that is not planted, and bends its toes. `grip` is that of FootPlan.
inline void tilt_off_floor(const PoseLanes& poses, const Leg& leg, const Vec3s& floor, Floats grip, float give,
                           Transforms& ankle) {
  const Floats looseness = hn::Max(all(1) - all(2) * grip, all(0));
  const Vec3s ball = ankle * all(leg.toe);
  const Floats ball_rise = looseness * rise_from_depth(floor.y - ball.y, give);
  if (const Flags is_low = hn::Gt(ball_rise, all(0)); any(is_low)) {
    ankle.rotation = choose(is_low, tilt_up(ball - ankle.position, ball_rise) * ankle.rotation, ankle.rotation);
  }

  const Transforms toes = ankle * relative_to(poses, leg.end, leg.tip.joint);
  const Vec3s tip = toes * all(leg.tip.offset);
  const Floats tip_rise = rise_from_depth(floor.z - tip.y, give);
  const Flags is_low = hn::Gt(tip_rise, all(0));
  if (!any(is_low)) return;
  const Quats tilt = tilt_up(tip - toes.position, tip_rise);
  if (leg.tip.joint == leg.end) {
    ankle.rotation = choose(is_low, tilt * ankle.rotation, ankle.rotation);
  } else {
    const Quats own = rotation_of(poses, leg.tip.joint);
    set_rotation(poses, leg.tip.joint, choose(is_low, own * (conjugate(toes.rotation) * tilt * toes.rotation), own));
  }
}

}  // namespace mocapd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
