#pragma once

// A stage file's `show`. docs/cues.md and docs/timecode.md give the meaning of each field.

#include <filesystem>
#include <memory>
#include <variant>
#include <vector>

#include "json/document.hpp"
#include "net/address.hpp"
#include "timecode/decoder.hpp"

namespace mocapd {

inline constexpr std::size_t kMostCues = 2000;
inline constexpr std::size_t kMostCallsACue = 256;
inline constexpr Seconds kLatestShowTime = 1e7_s;  ///< That can be written. The clock itself runs on.

/// A show time, as people write it.
using WrittenTime = std::variant<Seconds, TimecodeLabel>;

/// Throws InputError for a label that does not exist, that comes before the start, or that needs a format.
Seconds show_time_of(const WrittenTime& written, const std::optional<TimecodeFormat>& format);

struct CueSettings {
  std::string name;
  std::optional<WrittenTime> at;  ///< Without it, the cue waits for `show.go`.
  Seconds expect = 5_s;           ///< After the cue before it.
  std::shared_ptr<const Json> calls;
  /// The saved playlists that its calls load, by name. They are read once, and are a part of it from then on.
  std::shared_ptr<const Json> playlists;

  /// It compares what was written, and so not the playlists.
  bool operator==(const CueSettings& other) const;
};

using CueSheet = std::vector<CueSettings>;

struct TimecodeConfig {
  enum class Source { ArtNet, Mtc, Ltc };

  TimecodeFormat format;
  std::optional<Source> source;  ///< Without one, timecode is only a way to write times.
  Seconds offset{};              ///< It is added to the time that arrives.
  Seconds freewheel = 1_s;

  // For Art-Net.
  Address address{.port = 6454};
  std::vector<std::string> allow;
  int stream = 0;

  // For the other two.
  std::filesystem::path path;
  PcmFormat pcm;

  bool operator==(const TimecodeConfig&) const = default;
};

inline constexpr std::array<std::string_view, 3> kTimecodeSourceNames = {"artnet", "mtc", "ltc"};

struct ShowConfig {
  bool autoplay = true;
  std::optional<TimecodeConfig> timecode;
  CueSheet cues;
};

}  // namespace mocapd
