#include "rig/mapping/joint_roles.hpp"

#include <algorithm>

#include "motion/model.hpp"

namespace mocapd {

JointRoles::JointRoles(const Skeleton& skeleton) {
  for (const Joint& joint : skeleton.joints) {
    Role role{JointName(joint.name)};
    const JointName* above = joint.parent == kNoJoint ? nullptr : &name(joint.parent);
    const bool is_later_part = above != nullptr && above->stem == role.name.stem && above->side == role.name.side &&
                               role.name.numbers > above->numbers;
    role.is_twist = is_later_part || role.name.contains_any_of({"twist", "roll"});
    role.is_link = joint.name.starts_with("__") || role.name.has_any_word_of({"share"});
    roles_.push_back(std::move(role));
  }
  if (skeleton.skin.model) read_skin(skeleton);
  find_controls();
}

void JointRoles::read_skin(const Skeleton& skeleton) {
  constexpr float kLeastWeight = 0.1F;  // Painting leaves stray weights below this, often on the root.
  for (const Mesh& mesh : skeleton.skin.model->meshes) {
    for (const Vertex& vertex : mesh.vertices) {
      for (const auto& [joint, weight] : vertex.influences) {
        if (weight >= kLeastWeight) has_skin_ = roles_[skeleton.skin.joint_for(joint)].moves_skin = true;
      }
    }
  }
  for (JointIndex joint = skeleton.size(); joint-- > 0;) {
    Role& role = roles_[joint];
    role.carries_skin = role.carries_skin || role.moves_skin;
    if (role.carries_skin && skeleton[joint].parent != kNoJoint) roles_[skeleton[joint].parent].carries_skin = true;
  }
}

void JointRoles::find_controls() {
  // Rigify names every bone that deforms, so its rigs are understood even without their skin.
  constexpr std::ptrdiff_t kBonesOfABody = 13;
  const auto is_named_to_deform = [](const Role& role) { return role.name.has_any_word_of({"def"}); };
  const bool names_deformers = std::ranges::count_if(roles_, is_named_to_deform) >= kBonesOfABody;

  for (Role& role : roles_) {
    const bool is_named_as_control =
        role.name.stem.starts_with("ik") ||
        role.name.has_any_word_of({"ik", "pole", "target", "effector", "ctrl", "ctl", "control", "mch", "socket"});
    role.is_control = !role.moves_skin && (names_deformers ? !is_named_to_deform(role) : is_named_as_control);
  }

  // Where such a word is in nearly every name, it sets no joint apart.
  const auto controls = static_cast<std::size_t>(std::ranges::count_if(roles_, &Role::is_control));
  if (names_deformers || 10 * controls < 9 * roles_.size()) return;
  for (Role& role : roles_) role.is_control = false;
}

}  // namespace mocapd
