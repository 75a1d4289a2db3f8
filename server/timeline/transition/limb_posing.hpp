#pragma once

#include <span>

#include "rig/contacts.hpp"
#include "timeline/transition/transition.hpp"

namespace mocapd {

/// A moment of a transition, or of none.
struct TimeInTransition {
  const Transition* transition = nullptr;
  SeamTime time;

  explicit operator bool() const { return transition != nullptr; }
};

/// A pose from SeamMotion::sample that is to be blended.
struct PoseInTransition : TimeInTransition {
  Pose* pose = nullptr;
  Contacts* contacts = nullptr;  ///< They lose the feet that an added step has off the ground.
};

/// Blends poses of one rig, each by its own transition. The limbs of several are posed at once, one figure to a vector
/// lane, so kernels::kMostLanes poses cost little more than one. No result depends on which others it was blended with.
/// It may reorder the list. Real-time safe.
void apply_transitions(const Rig& rig, std::span<PoseInTransition> poses);

}  // namespace mocapd
