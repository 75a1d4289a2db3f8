#include "rig/mapping/humanoid_mapping.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "rig/mapping/attachments.hpp"
#include "rig/mapping/bone_naming.hpp"
#include "rig/mapping/landmarks.hpp"
#include "rig/rehanging.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

Bone bone_named(const std::string& name) {
  std::vector<std::string> known;
  for (const Bone& bone : all_bones()) {
    if (equal_ignoring_case(known.emplace_back(bone.name()), name)) return bone;
  }
  throw InputError(Fault::UnknownKey, "is not a humanoid bone; " + suggestion(name, known), name);
}

/// The nearest bone above this one that every humanoid has.
Bone bone_above(const Bone& bone) {
  if (bone.part > Part::Hand) return {Part::Hand, bone.side};
  const bool starts_a_line = bone.part <= Part::UpperLeg || bone.part == Part::Shoulder || bone.part == Part::UpperArm;
  return starts_a_line ? Bone{} : Bone{static_cast<Part>(static_cast<int>(bone.part) - 1), bone.side};
}

/// Drops each bone that does not hang from the one above it. With overrides in play that is an error.
void keep_ordered(const Skeleton& skeleton, HumanoidMap& map, bool overridden) {
  for (const Bone& bone : all_bones()) {
    const Bone above = bone_above(bone);
    const JointIndex ancestor = map(above.part, above.side);
    JointIndex& joint = map(bone.part, bone.side);
    if (bone.part == Part::Hips || joint == kNoJoint || ancestor == kNoJoint) continue;
    if (joint != ancestor && skeleton.descends_from(joint, ancestor)) continue;
    if (overridden) {
      throw InputError(Fault::InvalidValue,
                       fmt::format("{} is not below {}, which is the {}", in_quotes(skeleton[joint].name),
                                   in_quotes(skeleton[ancestor].name), above.name()),
                       bone.name());
    }
    joint = kNoJoint;
  }
}

HumanoidMap given_bones(const Skeleton& skeleton, const BoneOverrides& overrides) {
  HumanoidMap map;
  for (const auto& [bone_name, joint_name] : overrides) {
    const Bone bone = bone_named(bone_name);
    if (joint_name.empty()) continue;
    const std::optional<JointIndex> joint = skeleton.find(joint_name);
    if (!joint) {
      throw InputError(
          Fault::InvalidValue,
          fmt::format("no joint is named {}; {}", in_quotes(joint_name), suggestion(joint_name, skeleton.names())),
          bone_name);
    }
    map(bone.part, bone.side) = *joint;
  }
  return map;
}

/// The skin is the last word on a map: each limb should move some of it, and none of it should be left behind.
void check_skin(const Skeleton& skeleton, const JointRoles& roles, Mapping& mapping) {
  const HumanoidMap& map = mapping.map;
  std::vector<std::string> idle;
  for (const Side side : kSides) {
    for (const Part part : {Part::UpperLeg, Part::UpperArm}) {
      if (!roles.carries_skin(map(part, side))) idle.push_back(skeleton[map(part, side)].name);
    }
  }
  std::vector<std::string> left_behind;
  for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
    if (roles.moves_skin(joint) && !skeleton.descends_from(joint, map(Part::Hips))) {
      left_behind.push_back(skeleton[joint].name);
    }
  }
  if (!idle.empty()) mapping.doubts.push_back("these are taken for limbs, but move no skin: " + list_of(idle));
  if (!left_behind.empty()) {
    mapping.doubts.push_back("these move the skin, but do not hang from the Hips, so other clips leave them behind: " +
                             list_of(left_behind));
  }
}

/// For a skeleton whose tree is that of a body, if it is one at all.
Mapping complete(const Skeleton& skeleton, const JointRoles& roles, const HumanoidMap& landmarks,
                 const BoneOverrides& overrides) {
  Mapping mapping{landmarks};
  name_bones(skeleton, roles, mapping.map, mapping.doubts);
  for (const auto& [bone_name, joint_name] : overrides) {
    const Bone bone = bone_named(bone_name);
    if (joint_name.empty()) mapping.map(bone.part, bone.side) = kNoJoint;
  }
  keep_ordered(skeleton, mapping.map, !overrides.empty());
  if (!mapping.map.missing().empty()) return {mapping.map};
  if (roles.has_skin()) check_skin(skeleton, roles, mapping);
  return mapping;
}

bool has_feet_and_hands(const HumanoidMap& map) {
  return std::ranges::all_of(
      kSides, [&](Side side) { return map(Part::Foot, side) != kNoJoint && map(Part::Hand, side) != kNoJoint; });
}

}  // namespace

Mapping map_humanoid(const Skeleton& skeleton, const BoneOverrides& overrides) {
  const JointRoles roles(skeleton);
  HumanoidMap landmarks = given_bones(skeleton, overrides);
  find_landmarks(skeleton, roles, landmarks);

  // A BVA file, which is what has scale values, has no tree of its own: it is recovered from the motion.
  std::vector<Attachment> attachments;
  if (has_feet_and_hands(landmarks) && skeleton.scale_label.empty()) {
    attachments = find_attachments(skeleton, roles, landmarks);
  }
  if (attachments.empty()) return complete(skeleton, roles, landmarks, overrides);

  const Rehanging body(skeleton, attachments);
  Mapping mapping =
      complete(body.skeleton(), JointRoles(body.skeleton()), landmarks.renumbered(body.body_indices()), overrides);
  mapping.map = mapping.map.renumbered(body.file_indices());
  if (!mapping.map.missing().empty()) return mapping;
  mapping.doubts.push_back(fmt::format(
      "parts of the body hang from controls or other roots, so they are joined by where they lie, as {} is to {}",
      in_quotes(skeleton[attachments[0].joint].name), in_quotes(skeleton[attachments[0].anchor].name)));
  mapping.map.attachments = std::move(attachments);
  return mapping;
}

}  // namespace mocapd
