// Several poses of one skeleton, and one limb of each, with a pose in each lane.

// Highway has this file read again for each instruction set.
#if defined(MOCAPD_MOTION_POSE_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef MOCAPD_MOTION_POSE_LANES
#undef MOCAPD_MOTION_POSE_LANES
#else
#define MOCAPD_MOTION_POSE_LANES
#endif

#include "motion/lanes.inl.hpp"
#include "motion/limb.hpp"

HWY_BEFORE_NAMESPACE();
namespace mocapd::HWY_NAMESPACE {

/// It reads and writes the local poses where they are. Their skeleton has more than one joint.
struct PoseLanes {
  const Skeleton& skeleton;
  std::array<const Vec3*, kLanes> positions;
  std::array<Quat*, kLanes> rotations;
};

HWY_INLINE Quats rotation_of(const PoseLanes& poses, JointIndex joint) {
  return gather([&](std::size_t lane) { return &poses.rotations[lane][joint].x; });
}

inline void set_rotation(const PoseLanes& poses, JointIndex joint, const Quats& rotation) {
  scatter(rotation, [&](std::size_t lane) { return &poses.rotations[lane][joint].x; });
}

inline Transforms local_of(const PoseLanes& poses, JointIndex joint) {
  // A position has three floats, so the fourth is taken from a neighbour.
  const std::size_t first = joint == 0 ? 0 : 3 * joint - 1;
  const Quats four =
      gather([&](std::size_t lane) { return reinterpret_cast<const float*>(poses.positions[lane]) + first; });
  return {joint == 0 ? vector_part(four) : Vec3s{four.y, four.z, four.w}, rotation_of(poses, joint)};
}

/// One joint in the frame of a joint that it hangs from, or in the world if that is kNoJoint.
inline Transforms relative_to(const PoseLanes& poses, JointIndex ancestor, JointIndex joint) {
  if (joint == ancestor) return {all(Vec3(0)), all(kNoRotation)};
  Transforms transform = local_of(poses, joint);
  for (joint = poses.skeleton[joint].parent; joint != ancestor; joint = poses.skeleton[joint].parent) {
    transform = local_of(poses, joint) * transform;
  }
  return transform;
}

inline Transforms in_world(const PoseLanes& poses, JointIndex joint) {
  const JointIndex ancestor = kNoJoint;
  return relative_to(poses, ancestor, joint);
}

/// Two joints in the world, for little more than the cost of one if they have most of their ancestors in common.
inline std::array<Transforms, 2> both_in_world(const PoseLanes& poses, JointIndex left, JointIndex right) {
  const JointIndex fork = poses.skeleton.common_ancestor(left, right);
  const Transforms above = in_world(poses, fork);
  return {above * relative_to(poses, fork, left), above * relative_to(poses, fork, right)};
}

/// See PosedLimb, which has the same members.
class LimbLanes {
 public:
  /// `upper` is the limb's upper joint in the world.
  LimbLanes(const PoseLanes& poses, const Limb& limb, const Transforms& upper)
      : LimbLanes(poses, limb, upper, relative_to(poses, limb.upper, poses.skeleton[limb.lower].parent)) {}

  Floats flexion() const { return flexion_; }
  Floats full_length() const { return hn::Sqrt(straight_squared_); }
  Floats extension() const { return length(reach_) / hn::Max(full_length(), all(1e-9F)); }

  Floats length_at(Floats flexion) const {
    const Floats sine = hn::Sin(kTag, flexion * all(0.5F));
    return hn::Sqrt(hn::Max(straight_squared_ - swing_squared_ * sine * sine, all(0)));
  }

  const Vec3s& root() const { return upper_.position; }
  Vec3s end_position() const { return upper_ * reach_; }
  Quats end_rotation() const { return upper_.rotation * lower_.rotation * end_.rotation; }
  Vec3s pole() const { return upper_.rotation * direction_of(cross(reach_, hinge_)); }

  void bend(Floats flexion) {
    lower_.rotation = angle_axis(flexion - flexion_, hinge_) * lower_.rotation;
    reach_ = lower_ * end_.position;
    flexion_ = flexion;
  }

  void point_at(const Vec3s& point) {
    upper_.rotation = swing(upper_.rotation * reach_, point - root()) * upper_.rotation;
  }

  void swivel(const Vec3s& direction) {
    const Vec3s axis = direction_of(upper_.rotation * reach_);
    const Quats turned = roll(axis, pole(), direction) * upper_.rotation;
    upper_.rotation = choose(hn::Gt(dot(axis, axis), all(0)), turned, upper_.rotation);
  }

  void put_back(const Quats& end, const PoseLanes& poses) const {
    turn(poses, limb_.upper, first_upper_, upper_.rotation);
    turn(poses, limb_.lower, first_lower_, lower_.rotation);
    turn(poses, limb_.end, end_rotation(), end);
  }

 private:
  LimbLanes(const PoseLanes& poses, const Limb& limb, const Transforms& upper, const Transforms& above_hinge)
      : limb_(limb),
        upper_(upper),
        lower_(above_hinge * local_of(poses, limb.lower)),
        end_(relative_to(poses, limb.lower, limb.end)),
        hinge_(above_hinge.rotation * all(limb.hinge)),
        reach_(lower_ * end_.position),
        first_upper_(upper.rotation),
        first_lower_(lower_.rotation),
        flexion_(all(0)),
        straight_squared_(all(0)),
        swing_squared_(all(0)) {
    const Vec3s flat_first = across(lower_.position, hinge_);
    const Vec3s flat_second = across(lower_.rotation * end_.position, hinge_);
    const Floats product = hn::Sqrt(dot(flat_first, flat_first) * dot(flat_second, flat_second));
    const Floats cosine = dot(flat_first, flat_second);
    flexion_ = degrees_of(dot(cross(flat_first, flat_second), hinge_), cosine) * all(static_cast<float>(to_radians(1)));
    flexion_ = flexion_ + hn::IfThenElseZero(hn::Lt(flexion_, all(kFurthestBack)), all(static_cast<float>(2 * kPi)));
    swing_squared_ = all(4) * product;
    straight_squared_ = dot(reach_, reach_) + all(2) * (product - cosine);
  }

  static void turn(const PoseLanes& poses, JointIndex joint, const Quats& from, const Quats& to) {
    set_rotation(poses, joint, normalized(rotation_of(poses, joint) * conjugate(from) * to));
  }

  const Limb& limb_;
  Transforms upper_;
  Transforms lower_;
  Transforms end_;
  Vec3s hinge_;
  Vec3s reach_;  ///< From the root to the end, in the upper joint's frame.
  Quats first_upper_;
  Quats first_lower_;
  Floats flexion_;
  Floats straight_squared_;
  Floats swing_squared_;
};

}  // namespace mocapd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
