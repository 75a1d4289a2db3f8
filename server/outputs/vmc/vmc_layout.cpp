#include "outputs/vmc/vmc_layout.hpp"

#include <algorithm>

#include "rig/standard_body.hpp"

namespace mocapd {
namespace {

/// A bone that is nearer to its parent than this share of the standard body's distance has no place of its own.
/// Captures with no fingers often have one joint for them all, just past the wrist.
float least_share_of_standard(const Bone& bone) {
  const bool ends_palm = standard_parent(bone).part == Part::Hand && bone.part != finger_part(0, 0);
  return ends_palm ? 0.5F : 0.1F;
}

/// The next bone along the trunk, a limb or a finger.
std::optional<Bone> next_in_line(const Bone& bone) {
  const auto is_next = [&](const Bone& other) { return standard_parent(other).part == bone.part; };
  const Bone next{static_cast<Part>(static_cast<int>(bone.part) + 1), bone.side};
  return next.part < finger_part(kFingers, 0) && is_next(next) ? std::optional(next) : std::nullopt;
}

class BoneLayouts {
 public:
  BoneLayouts(const Rig& rig, const VmcOutputConfig& config)
      : rig_(rig),
        map_(rig.humanoid->map),
        is_avatar_(is_vrm_avatar(rig)),
        t_pose_(to_world(rig.skeleton, is_avatar_ ? rest_pose(rig.skeleton) : rig.humanoid->t_pose)),
        sends_all_(config.all_bones),
        sends_upper_chest_(config.upper_chest.value_or(true)),
        folds_upper_chest_(!config.upper_chest.value_or(is_avatar_) && map_(Part::UpperChest) != kNoJoint) {
    for (const Bone& bone : all_bones()) {
      if (is_sent(bone)) add(bone);
    }
  }

  std::vector<VmcBoneLayout> take() { return std::move(bones_); }

 private:
  JointIndex joint_of(const Bone& bone) const { return map_(bone.part, bone.side); }

  /// An avatar's own offset for a bone that is left out would be added to that of the bone below, which has it already.
  bool is_sent(const Bone& bone) const {
    if (bone.part == Part::UpperChest && !sends_upper_chest_) return false;
    if (joint_of(bone) != kNoJoint) return true;
    if (is_avatar_) return false;
    if (sends_all_ || bone.part <= Part::UpperChest) return true;
    for (auto later = next_in_line(bone); later; later = next_in_line(*later)) {
      if (joint_of(*later) != kNoJoint) return true;
    }
    return false;
  }

  void add(const Bone& bone) {
    VmcBoneLayout layout{bone, nearest_sent_above(bone), joint_of(bone)};
    if (bone.part == Part::Chest && folds_upper_chest_) layout.joint = map_(Part::UpperChest);
    if (layout.joint == kNoJoint) layout.joint = bones_[layout.parent].joint;
    layout.from_t_pose = glm::conjugate(t_pose_.rotations[layout.joint]);
    const bool is_as_in_rig = is_avatar_ || bone.part == Part::Hips || has_own_place(bone, bones_[layout.parent]);
    layout.position = is_as_in_rig ? t_pose_.positions[joint_of(bone)] : made_up_place(bone, bones_[layout.parent]);
    bones_.push_back(layout);
  }

  std::size_t nearest_sent_above(Bone bone) const {
    while (bone.part != Part::Hips) {
      bone = standard_parent(bone);
      const auto is_it = [&](const VmcBoneLayout& sent) { return index_of(sent.bone) == index_of(bone); };
      if (const auto found = std::ranges::find_if(bones_, is_it); found != bones_.end()) {
        return static_cast<std::size_t>(found - bones_.begin());
      }
    }
    return 0;
  }

  /// Many captures have a joint right on the one above it, which would collapse an avatar's bone.
  bool has_own_place(const Bone& bone, const VmcBoneLayout& above) const {
    if (joint_of(bone) == kNoJoint) return false;
    const float standard = rig_.size() * glm::distance(standard_position(bone), standard_position(above.bone));
    const auto is_apart_from = [&](const Vec3& place) {
      return glm::distance(t_pose_.positions[joint_of(bone)], place) > least_share_of_standard(bone) * standard;
    };
    // The bone above may have been moved off the joint that this one is on.
    return is_apart_from(above.position) && is_apart_from(t_pose_.positions[above.joint]);
  }

  /// On the way from the bone above to the next that has a place, as far along as in the standard body.
  Vec3 made_up_place(const Bone& bone, const VmcBoneLayout& above) const {
    const Vec3 offset = standard_position(bone) - standard_position(above.bone);
    for (auto later = next_in_line(bone); later; later = next_in_line(*later)) {
      if (!has_own_place(*later, above)) continue;
      const float rest = glm::distance(standard_position(*later), standard_position(bone));
      const float share = glm::length(offset) / (glm::length(offset) + rest);
      return glm::mix(above.position, t_pose_.positions[joint_of(*later)], share);
    }
    return above.position + offset * rig_.size();
  }

  const Rig& rig_;
  const HumanoidMap& map_;
  bool is_avatar_;
  Pose t_pose_;  ///< In the world. An avatar's is its file's own, whose bends a receiver keeps.
  bool sends_all_;
  bool sends_upper_chest_;
  bool folds_upper_chest_;  ///< Its turn goes into the chest, so an avatar that lacks it still leans as far.
  std::vector<VmcBoneLayout> bones_;
};

}  // namespace

bool is_vrm_avatar(const Rig& rig) { return rig.skeleton.skin.vrm_nodes != nullptr; }

std::vector<VmcBoneLayout> lay_out_vmc_bones(const Rig& rig, const VmcOutputConfig& config) {
  return BoneLayouts(rig, config).take();
}

}  // namespace mocapd
