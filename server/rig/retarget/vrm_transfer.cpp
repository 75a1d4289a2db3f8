#include "rig/retarget/vrm_transfer.hpp"

#include <algorithm>

#include "motion/channels.hpp"

namespace mocapd {
namespace {

/// One bone that both figures have.
struct SharedBone {
  JointIndex target = kNoJoint;
  JointIndex source = kNoJoint;
  JointIndex source_above = kNoJoint;  ///< The source's nearest humanoid bone above it.
};

std::vector<SharedBone> shared_bones(const Rig& source, const Rig& rig) {
  std::vector<bool> is_bone(source.skeleton.size());
  std::vector<SharedBone> shared;
  for (const Bone& bone : all_bones()) {
    const JointIndex from = source.humanoid->map(bone.part, bone.side);
    if (from == kNoJoint) continue;
    is_bone[from] = true;
    JointIndex above = source.skeleton[from].parent;
    while (above != kNoJoint && !is_bone[above]) above = source.skeleton[above].parent;
    const JointIndex to = rig.humanoid->map(bone.part, bone.side);
    if (to != kNoJoint) shared.push_back({to, from, above});
  }
  return shared;
}

Vec3 hips_at_rest(const Rig& rig) {
  return world_transform(rig.skeleton, rest_pose(rig.skeleton), rig.pelvis).position;
}

bool places_hips(const Capture& source) {
  const Skeleton& skeleton = source.skeleton();
  return std::ranges::any_of(skeleton.chain(kNoJoint, source.rig->pelvis),
                             [&](JointIndex joint) { return skeleton[joint].is_translated(); });
}

}  // namespace

Clip transfer_vrm(const Capture& source, const Rig& rig) {
  const std::vector<SharedBone> bones = shared_bones(*source.rig, rig);
  const Vec3 source_hips = hips_at_rest(*source.rig);
  const Vec3 rig_hips = hips_at_rest(rig);
  const bool travels = places_hips(source);
  const float scale =
      source_hips.y > 0 && rig_hips.y > 0 ? rig_hips.y / source_hips.y : rig.size() / source.rig->size();

  Skeleton skeleton = rig.skeleton;
  gain_channels(skeleton[rig.pelvis], kPositionChannels);
  return map_poses(source.clip, std::move(skeleton), [&](const Pose& from, Pose& to) {
    for (const SharedBone& bone : bones) {
      to.rotations[bone.target] = relative_to(source.skeleton(), from, bone.source_above, bone.source).rotation;
    }
    if (!travels) return;
    const Vec3 hips = world_transform(source.skeleton(), from, source.rig->pelvis).position * scale;
    to.positions[rig.pelvis] = rig.skeleton[rig.pelvis].offset + hips - rig_hips;
  });
}

}  // namespace mocapd
