#pragma once

#include <vector>

#include "program/body.hpp"
#include "program/layers/layer_settings.hpp"
#include "rig/contacts.hpp"

namespace mocapd {

/// Some of a rig's joints and curves. The joints are those of its anatomy.
struct Selection {
  std::vector<bool> joints;
  bool has_curves = false;

  bool operator==(const Selection&) const = default;
};

/// Throws InputError for a joint that the body lacks, or for a region of a humanoid if it is none.
Selection select(const MaskSettings& settings, const Body& body);

/// What a layer moves, in the form that blending wants.
struct Mask {
  /// `takes_over` is whether a layer that has the hips is to carry the figure off. If not, its feet are left alone.
  Mask(const Rig& rig, const Selection& selection, bool takes_over);

  struct Member {
    JointIndex joint = 0;
    Quat neutral = kNoRotation;         ///< A rotation in the middle of its range,
    Quat source_neutral = kNoRotation;  ///< and one in the middle of the source's, with the same sign.
  };

  std::vector<Member> members;      ///< Those below the pelvis.
  std::vector<JointIndex> outside;  ///< The roots and controls that are not.
  bool has_hips = false;
  bool keeps_feet = false;
  JointIndex trunk = kNoJoint;  ///< Where it starts on the spine, if it has the chest but not the hips.
  Contacts feet = 0;            ///< That it moves.

  /// Takes the source's range to be around the pose halfway to this one of it, which may be far from the neutral one.
  void centre_on(const Pose& source);

  /// Whether it depends on where its source stands and faces.
  bool needs_heading() const { return has_hips || !outside.empty() || trunk != kNoJoint; }
};

}  // namespace mocapd
