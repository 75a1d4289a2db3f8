#pragma once

#include <vector>

#include "motion/skeleton.hpp"

namespace mocapd {

/// A transform for each joint. It is local, relative to the parent, unless a name says that it is in the world.
struct Pose {
  Pose() = default;
  explicit Pose(std::size_t joints) : positions(joints, Vec3(0)), rotations(joints, kNoRotation) {}

  std::size_t size() const { return positions.size(); }
  Transform operator[](JointIndex joint) const { return {positions[joint], rotations[joint]}; }

  void set(JointIndex joint, const Transform& transform) {
    positions[joint] = transform.position;
    rotations[joint] = transform.rotation;
  }

  std::vector<Vec3> positions;
  std::vector<Quat> rotations;
  std::vector<float> curves;  ///< A value for each of the skeleton's, or none where only the joints matter.
};

/// A point that moves with a joint.
struct JointPoint {
  JointIndex joint = kNoJoint;
  Vec3 offset{0};  ///< In the joint's frame.
};

/// The offsets, with no rotation, and the curves at rest.
Pose rest_pose(const Skeleton& skeleton);

/// Forward kinematics. Real-time safe; `world` must have the skeleton's size.
void to_world(const Skeleton& skeleton, const Pose& local, Pose& world);
Pose to_world(const Skeleton& skeleton, const Pose& local);

/// The inverse of to_world.
void to_local(const Skeleton& skeleton, const Pose& world, Pose& local);

/// One joint in the frame of a joint that it hangs from.
Transform relative_to(const Skeleton& skeleton, const Pose& local, JointIndex ancestor, JointIndex joint);

/// One joint in the world. kNoJoint gives the identity, so a root's parent needs no special case.
inline Transform world_transform(const Skeleton& skeleton, const Pose& local, JointIndex joint) {
  return relative_to(skeleton, local, kNoJoint, joint);
}

inline Vec3 world_point(const Skeleton& skeleton, const Pose& local, const JointPoint& point) {
  return world_transform(skeleton, local, point.joint) * point.offset;
}

/// Moves one joint of a local pose, and all that hangs from it, along `shift` in the world.
void shift_joint(const Skeleton& skeleton, JointIndex joint, const Vec3& shift, Pose& local);

/// The least height along `up` of any joint or end site.
float lowest_point(const Skeleton& skeleton, const Pose& world, const Vec3& up);

}  // namespace mocapd
