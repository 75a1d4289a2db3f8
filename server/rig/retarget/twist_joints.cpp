#include "rig/retarget/twist_joints.hpp"

#include <algorithm>

#include "rig/mapping/joint_roles.hpp"

namespace mocapd {
namespace {

class TwistFinder {
 public:
  explicit TwistFinder(const Rig& rig)
      : skeleton_(rig.skeleton), roles_(skeleton_), at_(to_world(skeleton_, rig.humanoid->t_pose).positions) {}

  /// A lower bone rolls with its elbow or knee, and each joint along it a little more as the hand or foot does.
  /// An upper bone does too, and each joint a little more as the body does, the nearer it is to that.
  void add(const Limb& limb, float usual_roll_of_end) {
    for (TwistJoint twist : along(limb.lower, limb.end)) {
      twist.other = limb.end;
      twist.usual_roll = usual_roll_of_end;
      found.push_back(twist);
    }
    for (TwistJoint twist : along(limb.upper, limb.lower)) {
      // One that leads on to the hinge has to carry all of the roll to it.
      if (skeleton_.descends_from(limb.lower, twist.joint)) continue;
      twist.other = skeleton_[limb.upper].parent;
      twist.share = 1 - twist.share;
      found.push_back(twist);
    }
  }

  std::vector<TwistJoint> found;

 private:
  /// The twist joints from `bone` to `next`, each with how far along it lies as its share.
  std::vector<TwistJoint> along(JointIndex bone, JointIndex next) const {
    const Vec3 axis = direction_of(at_[next] - at_[bone]);
    const float length = glm::distance(at_[next], at_[bone]);
    std::vector<TwistJoint> twists;
    for (JointIndex joint = bone + 1; joint < skeleton_.size() && length > 0; ++joint) {
      if (!roles_.is_twist(joint) || !skeleton_.descends_from(joint, bone) || skeleton_.descends_from(joint, next)) {
        continue;
      }
      const float share = std::clamp(glm::dot(at_[joint] - at_[bone], axis) / length, 0.0F, 1.0F);
      twists.push_back({.joint = joint, .bone = bone, .axis = axis, .share = share});
    }
    // Some rigs put them all at the start of the bone, and leave it to the skin's weights where each acts.
    constexpr float kAtStart = 0.1F;
    if (std::ranges::any_of(twists, [](const TwistJoint& twist) { return twist.share > kAtStart; })) return twists;
    for (std::size_t n = 0; n < twists.size(); ++n) {
      twists[n].share = static_cast<float>(n + 1) / static_cast<float>(twists.size() + 1);
    }
    return twists;
  }

  const Skeleton& skeleton_;
  JointRoles roles_;
  std::vector<Vec3> at_;  ///< Each joint in the world, in the T-pose.
};

}  // namespace

Quat TwistJoint::change(const Quat& of_bone, const Quat& of_other) const {
  const Quat relative = glm::conjugate(of_bone) * of_other;
  const double roll = 2 * std::atan2(glm::dot(vector_part(relative), axis), relative.w);
  return of_bone * glm::angleAxis(share * static_cast<float>(usual_roll + wrap_angle(roll - usual_roll)), axis);
}

std::vector<TwistJoint> find_twist_joints(const Rig& rig) {
  constexpr auto kThumbUp = static_cast<float>(to_radians(60));  // From the palm down, for the right hand.
  TwistFinder finder(rig);
  for (const Leg& leg : rig.humanoid->legs) finder.add(leg, 0);
  finder.add(rig.humanoid->arms[0], -kThumbUp);
  finder.add(rig.humanoid->arms[1], kThumbUp);
  return finder.found;
}

}  // namespace mocapd
