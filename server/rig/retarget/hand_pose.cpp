#include "rig/retarget/hand_pose.hpp"

namespace mocapd {
namespace {

/// Degrees at each knuckle, from the thumb on. A hand at rest closes more towards its little finger.
constexpr std::array<std::array<double, kKnuckles>, kFingers> kRelaxedCurl = {
    {{15, 12, 12}, {16, 24, 12}, {20, 30, 14}, {24, 34, 16}, {28, 36, 18}}};

}  // namespace

bool poses_finger(const HumanoidMap& source, const HumanoidMap& rig, int finger, Side side) {
  const auto has = [&](const HumanoidMap& map, int knuckle) {
    return map(finger_part(finger, knuckle), side) != kNoJoint;
  };
  return has(source, 1) || (has(source, 0) && !has(rig, 1));
}

void relax_finger(const Rig& rig, int finger, Side side, Pose& pose) {
  // In the T-pose the palm is down. The fingers close towards it, and the thumb towards them.
  const float outward = side == Side::Left ? 1 : -1;
  const Vec3 hinge =
      finger == 0 ? glm::normalize(glm::cross(Vec3(outward, 0, 1), Vec3(outward, -1.5, -1))) : Vec3(0, 0, -outward);
  for (int knuckle = 0; knuckle < kKnuckles; ++knuckle) {
    const JointIndex joint = rig.humanoid->map(finger_part(finger, knuckle), side);
    if (joint == kNoJoint) continue;
    const Quat in_t_pose = world_transform(rig.skeleton, rig.humanoid->t_pose, joint).rotation;
    const double degrees = kRelaxedCurl[static_cast<std::size_t>(finger)][static_cast<std::size_t>(knuckle)];
    pose.rotations[joint] *= glm::angleAxis(static_cast<float>(to_radians(degrees)), glm::conjugate(in_t_pose) * hinge);
  }
}

}  // namespace mocapd
