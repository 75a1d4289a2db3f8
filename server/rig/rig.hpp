#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rig/humanoid.hpp"
#include "rig/rehanging.hpp"

namespace mocapd {

/// A skeleton that is ready for the stage, in metres with Y up, and what is known of its body. It holds no motion.
/// It is immutable, and is shared by the clip that it was found in and by every character that has it.
struct Rig {
  std::string file_name;  ///< Of the file that it was found in.
  Skeleton skeleton;
  Pose first_pose;           ///< Local: how the figure stands where that file's take begins.
  std::vector<Vec3> scales;  ///< A BVA file's first scale values. Otherwise empty.

  JointIndex pelvis = 0;  ///< Its position is the figure's.
  JointIndex girdle = 0;  ///< Its facing is the figure's. It is where the legs meet, which is nearly always the pelvis.
  Quat forward = kNoRotation;  ///< The girdle's rotation in the world when the figure faces +Z.
  bool is_markers = false;     ///< Its joints are points that move and never turn, so it has no facing.

  /// Moving these moves the figure: the roots, or the hips under a fixed root. The first one carries the pelvis.
  std::vector<JointIndex> carriers;
  /// The points by which two poses are compared. Roots, controls and other helpers are not among them.
  std::vector<JointPoint> body_points;

  std::optional<Humanoid> humanoid;
  std::vector<std::string> missing_bones;  ///< Why it is not a humanoid.
  std::array<float, 2> toe_heights{};      ///< Of each Leg::toe where it stands in its own file.

  /// Where the file's tree is not that of a body, this is the same rig on a tree that is. See `anatomy_of`.
  std::shared_ptr<const Rig> anatomy;
  /// Only such an anatomy has this, which leads back to the file's tree.
  std::optional<Rehanging> rehanging;

  /// How large it is beside a person with a leg of kStandardLeg. Any other figure counts as 1.
  float size() const { return humanoid && humanoid->leg_length() > 0 ? humanoid->leg_length() / kStandardLeg : 1; }
};

/// The rig of a clip whose tree is that of a body, and whose take begins at `first_frame`.
/// `reference` is a standing pose to derive the T-pose from, if there is a better one than the clip's own.
Rig find_rig(std::string file_name, const Clip& clip, std::size_t first_frame, const HumanoidMap& map,
             const std::optional<Pose>& reference);

/// The rig of a clip whose tree is not that of a body, given the rig of the same clip on a tree that is.
Rig find_rig(const Clip& clip, std::size_t first_frame, const HumanoidMap& map, std::shared_ptr<const Rig> anatomy);

/// The rig that takes and timelines are made for, in which each bone hangs from the one before it.
inline const Rig& anatomy_of(const Rig& rig) { return rig.anatomy ? *rig.anatomy : rig; }

/// The joint of a rig's file for one of its anatomy.
inline JointIndex index_in_file(const Rig& anatomy, JointIndex joint) {
  return anatomy.rehanging ? anatomy.rehanging->file_indices()[joint] : joint;
}

/// Where each of the rig's body points is in a local pose.
std::vector<Vec3> body_points_in(const Rig& rig, const Pose& local);

}  // namespace mocapd
