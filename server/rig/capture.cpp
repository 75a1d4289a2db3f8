#include "rig/capture.hpp"

#include <algorithm>
#include <utility>

#include "rig/body_measures.hpp"
#include "rig/mapping/joint_roles.hpp"

namespace mocapd {
namespace {

bool is_still(const Clip& clip, JointIndex joint) {
  const Transform first = clip.tracks.sample(0, joint);
  return std::ranges::all_of(clip.spread_frames(64), [&](std::size_t frame) {
    const Transform now = clip.tracks.sample(static_cast<double>(frame), joint);
    return glm::distance(now.position, first.position) < 1e-6F && angle_between(now.rotation, first.rotation) < 1e-5F;
  });
}

/// Some files put a fixed marker at the origin above the hips. It stays where it is when the figure is placed.
/// This gives the first joint from `root` towards `hips`, or down a single line, that is no such marker.
JointIndex first_moving_joint(const Clip& clip, JointIndex root, JointIndex hips) {
  const std::vector<std::vector<JointIndex>> children = clip.skeleton.children();
  JointIndex joint = root;
  while (joint != hips && children[joint].size() == 1 && is_still(clip, joint) &&
         (hips != kNoJoint || clip.skeleton[children[joint][0]].is_translated())) {
    joint = children[joint][0];
  }
  // A figure that does not move at all has nothing to tell a marker by.
  return hips == kNoJoint && is_still(clip, joint) ? root : joint;
}

std::vector<JointIndex> find_carriers(const Clip& clip, JointIndex pelvis) {
  const Skeleton& skeleton = clip.skeleton;
  JointIndex own_root = pelvis;
  while (skeleton[own_root].parent != kNoJoint) own_root = skeleton[own_root].parent;
  std::vector<JointIndex> carriers = {first_moving_joint(clip, own_root, pelvis)};
  for (JointIndex root = 0; root < skeleton.size(); ++root) {
    if (skeleton[root].parent == kNoJoint && root != own_root) carriers.push_back(root);
  }
  return carriers;
}

/// Where a figure that is no humanoid has its body: below any root that only leads to it and to controls.
JointIndex find_pelvis(const Clip& clip, const JointRoles& roles) {
  const std::vector<std::vector<JointIndex>> children = clip.skeleton.children();
  JointIndex joint = first_moving_joint(clip, 0, kNoJoint);
  while (roles.is_control(joint) || roles.name(joint).has_any_word_of({"root", "reference", "armature"})) {
    std::vector<JointIndex> body = children[joint];
    std::erase_if(body, [&](JointIndex child) { return roles.is_control(child); });
    if (body.size() != 1 || roles.moves_skin(joint) || !clip.skeleton[body[0]].is_translated()) break;
    joint = body[0];
  }
  return joint;
}

/// The same on every humanoid, so that fingers and twist joints do not weigh in a comparison.
std::vector<JointPoint> humanoid_points(const Humanoid& body) {
  std::vector<JointPoint> points;
  JointIndex trunk = kNoJoint;  // The highest so far, which stands in for a bone that the rig lacks.
  for (const Part part : {Part::Hips, Part::Spine, Part::Chest, Part::UpperChest, Part::Neck, Part::Head}) {
    if (body.map(part) != kNoJoint) trunk = body.map(part);
    points.push_back({trunk});
  }
  for (std::size_t side = 0; side < 2; ++side) {
    for (const Limb& limb : {static_cast<const Limb&>(body.legs[side]), body.arms[side]}) {
      points.insert(points.end(), {{limb.upper}, {limb.lower}, {limb.end}});
    }
    points.push_back({body.legs[side].end, body.legs[side].toe});
  }
  return points;
}

std::vector<JointPoint> creature_points(const Skeleton& skeleton, const JointRoles& roles, JointIndex pelvis) {
  std::vector<JointPoint> points = {{pelvis}};
  for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
    const bool is_apart = roles.has_skin() && !roles.carries_skin(joint) && !skeleton.descends_from(joint, pelvis);
    if (!skeleton.descends_from(pelvis, joint) && !roles.is_control(joint) && !is_apart) points.push_back({joint});
  }
  return points;
}

void describe_as_humanoid(Capture& capture, Humanoid humanoid) {
  const Skeleton& skeleton = capture.skeleton();
  capture.pelvis = humanoid.map(Part::Hips);
  capture.girdle = skeleton.common_ancestor(humanoid.legs[0].upper, humanoid.legs[1].upper);
  if (!skeleton.descends_from(capture.girdle, capture.pelvis)) capture.girdle = capture.pelvis;
  capture.forward = world_transform(skeleton, humanoid.t_pose, capture.girdle).rotation;
  capture.body_points = humanoid_points(humanoid);
  capture.toe_heights = standing_toe_heights(capture.clip, humanoid, capture.first_frame);
  capture.humanoid = std::move(humanoid);
}

void describe_as_creature(Capture& capture, const HumanoidMap& map) {
  const JointRoles roles(capture.skeleton());
  capture.pelvis = capture.girdle = map(Part::Hips) != kNoJoint ? map(Part::Hips) : find_pelvis(capture.clip, roles);
  capture.body_points = creature_points(capture.skeleton(), roles, capture.pelvis);
  if (map(Part::UpperLeg, Side::Left) == kNoJoint || map(Part::UpperLeg, Side::Right) == kNoJoint) return;

  // Its rest pose may face any way, but its hips show which side is the left.
  const Pose world = to_world(capture.skeleton(), capture.clip.pose_at_frame(capture.first_frame));
  capture.forward = roll(kUp, left_direction(map, world), {1, 0, 0}) * world.rotations[capture.girdle];
}

/// The anatomy's humanoid, with the joints and the T-pose of the file's tree.
Humanoid in_file_tree(Humanoid humanoid, const HumanoidMap& map, const Rehanging& rehanging) {
  humanoid.map = map;
  Pose scratch(humanoid.t_pose.size());
  rehanging.to_file(humanoid.t_pose, scratch);
  for (std::size_t side = 0; side < 2; ++side) {
    Leg& leg = humanoid.legs[side];
    Limb& arm = humanoid.arms[side];
    for (JointIndex* joint : {&leg.upper, &leg.lower, &leg.end, &leg.tip.joint, &arm.upper, &arm.lower, &arm.end}) {
      *joint = rehanging.file_indices()[*joint];
    }
    for (JointPoint& point : leg.sole) point.joint = rehanging.file_indices()[point.joint];
  }
  return humanoid;
}

}  // namespace

Capture make_capture(std::string file_name, Clip clip, std::size_t first_frame, const HumanoidMap& map,
                     const std::optional<Pose>& reference) {
  Capture capture{std::move(file_name), std::move(clip), first_frame};
  capture.missing_bones = map.missing();
  if (!capture.missing_bones.empty()) {
    describe_as_creature(capture, map);
  } else if (map.attachments.empty()) {
    describe_as_humanoid(capture, describe_humanoid(capture.clip, map, first_frame, reference));
  } else {
    Rehanging rehanging(capture.skeleton(), map.attachments);
    Capture anatomy = make_capture(capture.file_name, rehanging.to_body(capture.clip), first_frame,
                                   map.renumbered(rehanging.body_indices()),
                                   reference ? rehanging.to_body(capture.skeleton(), *reference) : reference);
    describe_as_humanoid(capture, in_file_tree(*anatomy.humanoid, map, rehanging));
    anatomy.rehanging = std::move(rehanging);
    capture.anatomy = std::make_shared<const Capture>(std::move(anatomy));
  }
  capture.carriers = find_carriers(capture.clip, capture.pelvis);
  return capture;
}

std::vector<Vec3> body_points_in(const Capture& rig, const Pose& local) {
  const Pose world = to_world(rig.skeleton(), local);
  std::vector<Vec3> points;
  points.reserve(rig.body_points.size());
  for (const auto& [joint, offset] : rig.body_points) points.push_back(world[joint] * offset);
  return points;
}

}  // namespace mocapd
