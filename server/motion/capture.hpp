#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "motion/clip.hpp"
#include "motion/humanoid_map.hpp"
#include "motion/leg.hpp"

namespace mocapd {

struct Humanoid {
  HumanoidMap map;
  Pose t_pose;              ///< Local. The figure stands on the floor at the origin, facing +Z.
  std::array<Leg, 2> legs;  ///< Left, then right.

  float leg_length() const { return (legs[0].length + legs[1].length) / 2; }
};

/// Lengths and speeds that describe feet are given for a leg of this many metres, and scaled to the figure's own.
inline constexpr float kStandardLeg = 0.85F;

/// A clip that is ready for the stage, in metres with Y up, and what is known of its body.
/// A character's rig is one of these too.
struct Capture {
  std::string file_name;
  Clip clip;
  std::size_t first_frame = 0;  ///< 1 if frame 0 is a calibration pose and not a part of the take.

  JointIndex pelvis = 0;  ///< Its position and facing are the figure's.

  /// Moving these moves the figure: the roots, or the hips under a fixed root. The first one carries the pelvis.
  std::vector<JointIndex> carriers;

  std::optional<Humanoid> humanoid;
  std::vector<std::string> missing_bones;  ///< Why it is not a humanoid.
  std::array<float, 2> toe_heights{};      ///< Of each Leg::toe where it stands in this clip.

  const Skeleton& skeleton() const { return clip.skeleton; }

  /// When the take begins, in seconds.
  double start() const { return static_cast<double>(first_frame) / clip.rate; }
};

/// `reference` is a standing pose to derive the T-pose from, if there is a better one than the clip's own.
Capture make_capture(std::string file_name, Clip clip, std::size_t first_frame, const HumanoidMap& map,
                     const std::optional<Pose>& reference = std::nullopt);

/// How high each Leg::toe is where it stands in the clip.
std::array<float, 2> standing_toe_heights(const Clip& clip, const Humanoid& humanoid, std::size_t first_frame);

}  // namespace mocapd
