#include "rig/rig.hpp"

#include <algorithm>
#include <cassert>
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

bool has_only_markers(const Clip& clip) {
  if (clip.tracks.translated().size() < std::max<std::size_t>(3, clip.skeleton.size())) return false;
  return std::ranges::all_of(clip.spread_frames(4), [&](std::size_t frame) {
    return std::ranges::all_of(clip.pose_at_frame(frame).rotations, [](const Quat& q) { return std::abs(q.w) == 1; });
  });
}

/// With what any clip gives, whatever its body.
Rig bare_rig(std::string file_name, const Clip& clip, std::size_t first_frame) {
  assert(first_frame < clip.frames());
  Rig rig{std::move(file_name), clip.skeleton, clip.pose_at_frame(first_frame)};
  const auto scales = std::span(clip.scales).first(std::min(clip.scales.size(), clip.skeleton.size()));
  rig.scales.assign(scales.begin(), scales.end());
  return rig;
}

void describe_as_humanoid(Rig& rig, const Clip& clip, std::size_t first_frame, Humanoid humanoid) {
  const Skeleton& skeleton = rig.skeleton;
  rig.pelvis = humanoid.map(Part::Hips);
  rig.girdle = skeleton.common_ancestor(humanoid.legs[0].upper, humanoid.legs[1].upper);
  if (!skeleton.descends_from(rig.girdle, rig.pelvis)) rig.girdle = rig.pelvis;
  rig.forward = world_transform(skeleton, humanoid.t_pose, rig.girdle).rotation;
  rig.body_points = humanoid_points(humanoid);
  rig.toe_heights = standing_toe_heights(clip, humanoid, first_frame);
  rig.humanoid = std::move(humanoid);
}

void describe_as_creature(Rig& rig, const Clip& clip, const HumanoidMap& map) {
  const JointRoles roles(rig.skeleton);
  rig.pelvis = rig.girdle = map(Part::Hips) != kNoJoint ? map(Part::Hips) : find_pelvis(clip, roles);
  rig.is_markers = has_only_markers(clip);
  rig.body_points = creature_points(rig.skeleton, roles, rig.pelvis);
  if (map(Part::UpperLeg, Side::Left) == kNoJoint || map(Part::UpperLeg, Side::Right) == kNoJoint) return;

  // Its rest pose may face any way, but its hips show which side is the left.
  const Pose world = to_world(rig.skeleton, rig.first_pose);
  rig.forward = roll(kUp, left_direction(map, world), {1, 0, 0}) * world.rotations[rig.girdle];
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

Rig find_rig(std::string file_name, const Clip& clip, std::size_t first_frame, const HumanoidMap& map,
             const std::optional<Pose>& reference) {
  Rig rig = bare_rig(std::move(file_name), clip, first_frame);
  rig.missing_bones = map.missing();
  if (rig.missing_bones.empty()) {
    describe_as_humanoid(rig, clip, first_frame, describe_humanoid(clip, map, first_frame, reference));
  } else {
    describe_as_creature(rig, clip, map);
  }
  rig.carriers = find_carriers(clip, rig.pelvis);
  return rig;
}

Rig find_rig(const Clip& clip, std::size_t first_frame, const HumanoidMap& map, std::shared_ptr<const Rig> anatomy) {
  assert(anatomy->humanoid && anatomy->rehanging);
  Rig rig = bare_rig(anatomy->file_name, clip, first_frame);
  describe_as_humanoid(rig, clip, first_frame, in_file_tree(*anatomy->humanoid, map, *anatomy->rehanging));
  rig.carriers = find_carriers(clip, rig.pelvis);
  rig.anatomy = std::move(anatomy);
  return rig;
}

std::vector<Vec3> body_points_in(const Rig& rig, const Pose& local) {
  const Pose world = to_world(rig.skeleton, local);
  std::vector<Vec3> points;
  points.reserve(rig.body_points.size());
  for (const auto& [joint, offset] : rig.body_points) points.push_back(world[joint] * offset);
  return points;
}

}  // namespace mocapd
