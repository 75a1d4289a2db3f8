#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "motion/seconds.hpp"

namespace mocapd {

/// The name of one frame of SMPTE timecode.
struct TimecodeLabel {
  int hours = 0;
  int minutes = 0;
  int seconds = 0;
  int frames = 0;
  bool is_drop_frame = false;  ///< Frames 00 and 01 are skipped at each minute but every tenth.

  bool operator==(const TimecodeLabel&) const = default;
};

/// HH:MM:SS:FF, or HH:MM:SS;FF for drop frame. Nothing if the text has another form. The numbers are not checked.
std::optional<TimecodeLabel> parse_label(std::string_view text);
std::string to_string(const TimecodeLabel& label);
/// That form, for a schema.
inline constexpr std::string_view kLabelPattern = "^[0-9]?[0-9]:[0-9][0-9]:[0-9][0-9][:;][0-9][0-9]$";

/// How the labels of timecode stand to a show's time.
struct TimecodeFormat {
  /// As people write it: 23.976, 24, 25, 29.97 or 30. No packet tells 23.976 from 24, or 29.97 from 30.
  double rate = 25;
  TimecodeLabel start;         ///< Of show time 0. It is counted as the label that it is compared with.
  bool is_drop_frame = false;  ///< Of the labels that people write and read.

  int labels_a_second() const;
  /// How long one frame lasts.
  Seconds frame() const;
  /// How long the labels take to come round.
  Seconds day(bool drops_frames) const;

  bool has(const TimecodeLabel& label) const;

  /// A label in the 12 hours before `start` gives a negative time, and any earlier one is after midnight.
  Seconds time_of(const TimecodeLabel& label) const;
  /// The label of the frame that holds a time, which is not negative.
  TimecodeLabel label_at(Seconds time) const;

  bool operator==(const TimecodeFormat&) const = default;
};

/// One label, as a source delivered it.
struct TimecodeReading {
  TimecodeLabel label;
  int labels_a_second = 0;  ///< As the source has it.
  Seconds age{};            ///< How long before its arrival that frame began.
  bool is_locate = false;   ///< It tells where the source is, and not that it is running.
};

}  // namespace mocapd
