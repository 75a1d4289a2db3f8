#include "rig/retarget/humanoid_transfer.hpp"

#include <algorithm>

#include "motion/channels.hpp"
#include "rig/body_measures.hpp"
#include "rig/retarget/grounding.hpp"
#include "rig/retarget/twist_joints.hpp"

namespace mocapd {
namespace {

/// What turns one of the rig's joints: a blend of two of the source's, which are usually the same one.
struct Driver {
  JointIndex first = kNoJoint;  ///< kNoJoint leaves the joint as it is in the T-pose.
  JointIndex second = kNoJoint;
  float t = 0;

  /// For a limb's bone: where it ends in the source, and how it lies in the rig joint's own frame.
  JointIndex source_tip = kNoJoint;
  Vec3 bone{0};
};

/// A line of joints, with how far along it the middle of each one's bone lies. The ends count as 0 and 1.
struct Line {
  /// The first joint's own bone has `first_weight` times its length.
  Line(const Skeleton& skeleton, JointIndex first, JointIndex last, float first_weight = 1)
      : joints(skeleton.chain(skeleton[first].parent, last)) {
    float length = 0;
    for (std::size_t n = 0; n + 1 < joints.size(); ++n) {
      const float bone = std::max(glm::length(skeleton[joints[n + 1]].offset) * (n == 0 ? first_weight : 1), 1e-4F);
      shares.push_back(n == 0 ? 0 : length + bone / 2);
      length += bone;
    }
    for (float& share : shares) share /= length;
    shares.push_back(1);
  }

  std::vector<JointIndex> joints;
  std::vector<float> shares;
};

/// Spines and necks have any number of joints, so each follows the place on the source's that is as far along.
void drive_line(const Line& source, const Line& rig, std::vector<Driver>& drivers) {
  for (std::size_t n = 1; n < rig.joints.size(); ++n) {
    const auto after =
        static_cast<std::size_t>(std::ranges::lower_bound(source.shares, rig.shares[n]) - source.shares.begin());
    const std::size_t before = after > 0 ? after - 1 : 0;
    const float gap = source.shares[after] - source.shares[before];
    drivers[rig.joints[n]] = {source.joints[before], source.joints[after],
                              gap > 0 ? (rig.shares[n] - source.shares[before]) / gap : 1};
  }
}

JointIndex top_of_spine(const HumanoidMap& map) {
  for (const Part part : {Part::UpperChest, Part::Chest, Part::Spine}) {
    if (map(part) != kNoJoint) return map(part);
  }
  return map(Part::Hips);
}

std::vector<Driver> choose_drivers(const Capture& source, const Rig& rig, const Pose& rig_t_world) {
  const HumanoidMap& from = source.rig->humanoid->map;
  const HumanoidMap& to = rig.humanoid->map;
  std::vector<Driver> drivers(rig.skeleton.size());
  for (const Bone& bone : all_bones()) {
    const JointIndex joint = to(bone.part, bone.side);
    if (joint != kNoJoint) drivers[joint] = {from(bone.part, bone.side), from(bone.part, bone.side)};
  }
  // Where the legs hang from a joint of their own, as in MikuMikuDance, that is what turns the pelvis.
  drivers[rig.pelvis] = {source.rig->girdle, source.rig->girdle};
  for (const Side side : kSides) {
    for (int finger = 0; finger < kFingers; ++finger) {
      for (int knuckle = 0; knuckle < kKnuckles && !poses_finger(from, to, finger, side); ++knuckle) {
        const JointIndex joint = to(finger_part(finger, knuckle), side);
        if (joint != kNoJoint) drivers[joint] = {};
      }
    }
  }
  const JointIndex from_chest = top_of_spine(from);
  const JointIndex to_chest = top_of_spine(to);
  drive_line({source.skeleton(), from(Part::Hips), from_chest}, {rig.skeleton, to(Part::Hips), to_chest}, drivers);
  if (source.skeleton().descends_from(from(Part::Head), from_chest) &&
      rig.skeleton.descends_from(to(Part::Head), to_chest)) {
    // The chest is no part of the neck, however far it reaches.
    drive_line({source.skeleton(), from_chest, from(Part::Head), 0}, {rig.skeleton, to_chest, to(Part::Head), 0},
               drivers);
  }
  for (const Side side : kSides) {
    for (const auto& [start, end] : kLimbBones) {
      Driver& driver = drivers[to(start, side)];
      driver.source_tip = from(end, side);
      driver.bone = glm::conjugate(rig_t_world.rotations[to(start, side)]) * span_of(to, rig_t_world, start, end, side);
    }
  }
  return drivers;
}

/// The pose of the joints that nothing drives.
Pose undriven_pose(const Capture& source, const Rig& rig, IdleFingers fingers) {
  Pose pose = rig.humanoid->t_pose;
  const Pose& first_frame = rig.first_pose;
  for (const JointIndex joint : rig.skeleton.chain(kNoJoint, rig.skeleton[rig.pelvis].parent)) {
    pose.set(joint, first_frame[joint]);
  }
  for (const Side side : kSides) {
    for (int finger = 0; finger < kFingers && fingers == IdleFingers::Relaxed; ++finger) {
      if (!poses_finger(source.rig->humanoid->map, rig.humanoid->map, finger, side)) {
        relax_finger(rig, finger, side, pose);
      }
    }
  }
  return pose;
}

/// Rolls the twist joints of a pose, and leaves every other joint as it is in the world.
void share_rolls(const Skeleton& skeleton, const std::vector<TwistJoint>& twists, const Pose& t_world,
                 const Pose& world, Pose& pose) {
  const auto change = [&](JointIndex joint) {
    return world.rotations[joint] * glm::conjugate(t_world.rotations[joint]);
  };
  std::vector<Quat> rolled = world.rotations;
  for (const TwistJoint& twist : twists) {
    rolled[twist.joint] = twist.change(change(twist.bone), change(twist.other)) * t_world.rotations[twist.joint];
  }
  for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
    const JointIndex parent = skeleton[joint].parent;
    if (parent == kNoJoint) continue;
    if (rolled[joint] != world.rotations[joint] || rolled[parent] != world.rotations[parent]) {
      pose.rotations[joint] = glm::conjugate(rolled[parent]) * rolled[joint];
    }
  }
}

}  // namespace

Clip transfer_humanoid(const Capture& source, const Rig& rig, float scale, IdleFingers fingers) {
  const Humanoid& body = *rig.humanoid;
  const Pose source_t = to_world(source.skeleton(), source.rig->humanoid->t_pose);
  const Pose rig_t = to_world(rig.skeleton, body.t_pose);
  const std::vector<Driver> drivers = choose_drivers(source, rig, rig_t);
  const std::vector<TwistJoint> twists = find_twist_joints(rig);
  const Pose base = undriven_pose(source, rig, fingers);

  Skeleton skeleton = rig.skeleton;
  gain_grounding_channels(rig, skeleton);
  for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
    const bool turned = angle_between(base.rotations[joint], kNoRotation) > 1e-6F;
    const bool rolls = std::ranges::any_of(
        twists, [&](const TwistJoint& twist) { return twist.joint == joint || twist.joint == skeleton[joint].parent; });
    if (drivers[joint].first != kNoJoint || turned || rolls) gain_channels(skeleton[joint], kRotationChannels);
  }

  Pose source_world(source.skeleton().size());
  Pose world(skeleton.size());
  const auto change = [&](JointIndex joint) {
    return source_world.rotations[joint] * glm::conjugate(source_t.rotations[joint]);
  };
  return map_poses(source.clip, skeleton, [&](const Pose& from, Pose& to) {
    to_world(source.skeleton(), from, source_world);
    to.positions = base.positions;
    to.rotations = base.rotations;
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
      const Transform parent = skeleton[joint].parent == kNoJoint ? Transform{} : world[skeleton[joint].parent];
      if (const Driver& driver = drivers[joint]; driver.first != kNoJoint) {
        Quat rotation = glm::slerp(change(driver.first), change(driver.second), driver.t) * rig_t.rotations[joint];
        if (driver.source_tip != kNoJoint) {  // Twist joints and position channels can bend the source's bone.
          const Vec3 bone = source_world.positions[driver.source_tip] - source_world.positions[driver.first];
          rotation = swing(rotation * driver.bone, bone) * rotation;
        }
        to.rotations[joint] = glm::normalize(glm::conjugate(parent.rotation) * rotation);
      }
      world.set(joint, parent * to[joint]);
    }
    if (!twists.empty()) share_rolls(skeleton, twists, rig_t, world, to);
    const Vec3 shift = midpoint(source.rig->humanoid->map, source_world, Part::UpperLeg) * scale -
                       midpoint(body.map, world, Part::UpperLeg);
    shift_joint(skeleton, rig.pelvis, shift, to);
  });
}

}  // namespace mocapd
