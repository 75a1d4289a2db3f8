#pragma once

#include <vector>

#include "motion/skeleton.hpp"
#include "rig/mapping/joint_name.hpp"

namespace mocapd {

/// What each joint of a skeleton is there for, as far as its name and the skin tell.
class JointRoles {
 public:
  explicit JointRoles(const Skeleton& skeleton);

  const JointName& name(JointIndex joint) const { return roles_[joint].name; }

  bool has_skin() const { return has_skin_; }
  bool moves_skin(JointIndex joint) const { return roles_[joint].moves_skin; }

  /// Whether it or any joint below it moves the skin.
  bool carries_skin(JointIndex joint) const { return roles_[joint].carries_skin; }

  /// A handle that an animator poses the body with, or a part of its mechanism. It is no part of the body.
  bool is_control(JointIndex joint) const { return roles_[joint].is_control; }

  /// It spreads the roll of a bone along it: a twist joint, or a later part of a bone that is made in parts.
  bool is_twist(JointIndex joint) const { return roles_[joint].is_twist; }

  /// A control, a twist joint, or a link that an exporter has added. None of them is a bone of a humanoid.
  bool is_helper(JointIndex joint) const { return is_control(joint) || is_twist(joint) || roles_[joint].is_link; }

 private:
  struct Role {
    JointName name;
    bool moves_skin = false;
    bool carries_skin = false;
    bool is_control = false;
    bool is_twist = false;
    bool is_link = false;
  };

  void read_skin(const Skeleton& skeleton);
  void find_controls();

  std::vector<Role> roles_;
  bool has_skin_ = false;
};

}  // namespace mocapd
