#include "motion/pose.hpp"

#include <algorithm>
#include <limits>

namespace mocapd {

Pose rest_pose(const Skeleton& skeleton) {
  Pose pose(skeleton.size());
  for (JointIndex joint = 0; joint < skeleton.size(); ++joint) pose.positions[joint] = skeleton[joint].offset;
  return pose;
}

void to_world(const Skeleton& skeleton, const Pose& local, Pose& world) {
  const std::size_t count = skeleton.size();
  for (JointIndex joint = 0; joint < count; ++joint) {
    const JointIndex parent = skeleton[joint].parent;
    world.set(joint, parent == kNoJoint ? local[joint] : world[parent] * local[joint]);
  }
}

Pose to_world(const Skeleton& skeleton, const Pose& local) {
  Pose world(skeleton.size());
  to_world(skeleton, local, world);
  return world;
}

void to_local(const Skeleton& skeleton, const Pose& world, Pose& local) {
  for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
    const JointIndex parent = skeleton[joint].parent;
    local.set(joint, parent == kNoJoint ? world[joint] : inverse(world[parent]) * world[joint]);
  }
}

Transform world_transform(const Skeleton& skeleton, const Pose& local, JointIndex joint) {
  if (joint == kNoJoint) return {};
  Transform world = local[joint];
  for (joint = skeleton[joint].parent; joint != kNoJoint; joint = skeleton[joint].parent) world = local[joint] * world;
  return world;
}

float lowest_point(const Skeleton& skeleton, const Pose& world, const Vec3& up) {
  float lowest = std::numeric_limits<float>::max();
  for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
    const Vec3 tip = world[joint] * skeleton[joint].end_site.value_or(Vec3(0));
    lowest = std::min({lowest, glm::dot(world.positions[joint], up), glm::dot(tip, up)});
  }
  return lowest;
}

}  // namespace mocapd
