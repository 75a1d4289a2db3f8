#include "config/show_config.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "support/error.hpp"

namespace mocapd {

Seconds show_time_of(const WrittenTime& written, const std::optional<TimecodeFormat>& format) {
  if (const Seconds* seconds = std::get_if<Seconds>(&written)) return *seconds;
  TimecodeLabel label = std::get<TimecodeLabel>(written);
  const auto refuse = [&](Fault fault, const std::string& reason) {
    throw InputError(fault, to_string(std::get<TimecodeLabel>(written)) + " " + reason);
  };
  if (!format && (label.frames != 0 || label.is_drop_frame)) {
    refuse(Fault::NotConfigured, "counts frames, so the stage file needs show.timecode.rate");
  }
  const TimecodeFormat counting = format.value_or(TimecodeFormat());
  label.is_drop_frame = label.is_drop_frame || counting.is_drop_frame;
  if (!counting.has(label)) {
    refuse(Fault::OutOfRange, fmt::format("is not a label of {}timecode at {} frames a second",
                                          label.is_drop_frame ? "drop-frame " : "", counting.rate));
  }
  const Seconds time = counting.time_of(label);
  if (time < 0_s) refuse(Fault::OutOfRange, "is before the show's start, " + to_string(counting.start));
  return time;
}

bool CueSettings::operator==(const CueSettings& other) const {
  return name == other.name && at == other.at && expect == other.expect && *calls == *other.calls;
}

}  // namespace mocapd
