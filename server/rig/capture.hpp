#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rig/humanoid.hpp"
#include "rig/rehanging.hpp"

namespace mocapd {

/// A clip that is ready for the stage, in metres with Y up, and what is known of its body.
/// A character's rig is one of these too.
struct Capture {
  std::string file_name;
  Clip clip;
  std::size_t first_frame = 0;  ///< The frames before it are a calibration pose, and not a part of the take.

  JointIndex pelvis = 0;  ///< Its position is the figure's.
  JointIndex girdle = 0;  ///< Its facing is the figure's. It is where the legs meet, which is nearly always the pelvis.
  Quat forward = kNoRotation;  ///< The girdle's rotation in the world when the figure faces +Z.

  /// Moving these moves the figure: the roots, or the hips under a fixed root. The first one carries the pelvis.
  std::vector<JointIndex> carriers;

  /// The points by which two poses are compared. Roots, controls and other helpers are not among them.
  std::vector<JointPoint> body_points;

  std::optional<Humanoid> humanoid;
  std::vector<std::string> missing_bones;  ///< Why it is not a humanoid.
  std::array<float, 2> toe_heights{};      ///< Of each Leg::toe where it stands in this clip.

  /// Where the file's tree is not that of a body, this is the same capture on a tree that is. See `anatomy_of`.
  std::shared_ptr<const Capture> anatomy;

  /// Only such an anatomy has this, which leads back to the file's tree.
  std::optional<Rehanging> rehanging;

  const Skeleton& skeleton() const { return clip.skeleton; }

  /// When the take begins, in seconds.
  double start() const { return static_cast<double>(first_frame) / clip.rate; }

  /// How large it is beside a person with a leg of kStandardLeg. Any other figure counts as 1.
  float size() const { return humanoid && humanoid->leg_length() > 0 ? humanoid->leg_length() / kStandardLeg : 1; }
};

/// `reference` is a standing pose to derive the T-pose from, if there is a better one than the clip's own.
Capture make_capture(std::string file_name, Clip clip, std::size_t first_frame, const HumanoidMap& map,
                     const std::optional<Pose>& reference = std::nullopt);

/// The capture that takes and timelines are made from, in which each bone hangs from the one before it.
inline const std::shared_ptr<const Capture>& anatomy_of(const std::shared_ptr<const Capture>& capture) {
  return capture->anatomy ? capture->anatomy : capture;
}
inline const Capture& anatomy_of(const Capture& capture) { return capture.anatomy ? *capture.anatomy : capture; }

/// Where each of the rig's body points is in a local pose.
std::vector<Vec3> body_points_in(const Capture& rig, const Pose& local);

}  // namespace mocapd
