#pragma once

// What a file does not say about its clip, and the stage needs to know. docs/formats.md gives each rule.

#include "formats/clip_file.hpp"
#include "formats/repair/clip_settings.hpp"
#include "rig/capture.hpp"

namespace mocapd {

struct Survey {
  enum class UnitSource { Given, File, Standard, Scaled };

  double metres_per_unit = 1;
  UnitSource unit_source = UnitSource::Given;
  double height = 0;  ///< In the file's units.

  SignedAxis up;
  bool rest_pose_follows_up = true;  ///< False if the rest pose stands along another axis than the motion does.

  double floor = 0;  ///< Along the up axis, in the file's units.
  bool moves_to_floor = false;

  std::size_t first_frame = 0;  ///< Those before it are a T-pose, and any that ease out of it.
  bool adds_positions = false;
  bool is_in_place = false;  ///< As its file has it.
  Travel travel = Travel::AsCaptured;

  HumanoidMap map;
  bool four_legged = false;  ///< If so, its front limbs are left out of the map.

  std::vector<std::string> doubts;  ///< What a user should check of all this, a sentence each.
};

/// Whether the position channels below the root look like additions to the offsets.
bool positions_look_added(const Clip& clip);

/// Applies the frame rate, the meaning of position channels and the travel to the clip, and finds out the rest.
/// Throws InputError, with a path under `humanoid`, if the settings name joints that do not fit.
Survey survey_clip(ClipFile& file, const ClipSettings& given);

/// The file's own warnings and then the survey's doubts, each naming the file.
std::vector<std::string> warnings_about(const std::filesystem::path& path, const ClipFile& file, const Survey& survey);

/// The surveyed clip in metres, Y up and on the floor. `reference` is a local T-pose in the file's own axes.
Capture to_capture(std::string file_name, Clip clip, const Survey& survey,
                   std::optional<Pose> reference = std::nullopt);

}  // namespace mocapd
