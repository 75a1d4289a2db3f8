#pragma once

#include <memory>
#include <optional>
#include <string>

#include "rig/rig.hpp"

namespace mocapd {

/// A clip that is ready for the stage, in metres with Y up, and the rig that it was made on.
struct Capture {
  std::shared_ptr<const Rig> rig;
  Clip clip;
  std::size_t first_frame = 0;  ///< The frames before it are a calibration pose, and not a part of the take.

  /// The same capture on the rig's anatomy, if it has one.
  std::shared_ptr<const Capture> anatomy;

  const Skeleton& skeleton() const { return clip.skeleton; }
  /// When the take begins.
  Seconds start() const { return clip.time_of(first_frame); }
};

/// `reference` is a standing pose to derive the T-pose from, if there is a better one than the clip's own.
Capture make_capture(std::string file_name, Clip clip, std::size_t first_frame, const HumanoidMap& map,
                     const std::optional<Pose>& reference = std::nullopt);

/// About how much memory it takes, without its model.
std::size_t bytes_of(const Capture& capture);

inline const Capture& anatomy_of(const Capture& capture) { return capture.anatomy ? *capture.anatomy : capture; }

}  // namespace mocapd
