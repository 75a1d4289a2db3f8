#pragma once

#include <span>
#include <string>
#include <vector>

#include "steering/gait/gait_clip.hpp"

namespace mocapd {

/// What there is in a gait's clips.
struct GaitSurvey {
  std::size_t clips = 0;
  Seconds length{};
  double pace = 0;      ///< At which it usually walks, in metres a second.
  double top_pace = 0;  ///< The most that it can be asked for.

  bool has_stand = false;
  bool has_start = false;
  bool has_stop = false;
  bool has_left_turn = false;
  bool has_right_turn = false;
  bool has_turn_on_the_spot = false;
  bool is_mirrored = false;

  /// A sentence for each thing that it lacks, which says what is done in its place.
  std::vector<std::string> lacks() const;
};

/// All but `has_stand`. Throws InputError, with the reason, if no clip walks or runs forwards.
GaitSurvey survey_gait(const Rig& rig, std::span<const GaitClip> clips, bool is_mirrored);

}  // namespace mocapd
