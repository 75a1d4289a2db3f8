#pragma once

// A stage as its file describes it. docs/stage.md gives the meaning of each field.

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "config/character_settings.hpp"
#include "config/input_config.hpp"
#include "config/output_config.hpp"
#include "config/shard.hpp"
#include "config/show_config.hpp"
#include "library/clip_listing.hpp"

namespace mocapd {

inline constexpr double kSlowestTickRate = 1;
inline constexpr double kFastestTickRate = 1000;

struct StreamConfig {
  Address address{.port = 7700};
  std::size_t max_datagram = 1200;
  std::chrono::microseconds spin{200};  ///< Before each deadline, in place of sleep.
  int priority = 0;                     ///< Real-time, for the tick thread. 0 is none.
  std::optional<std::filesystem::path> token_file;
  std::optional<std::size_t> threads;  ///< The most that pose a crowd, the tick's own included.

  bool operator==(const StreamConfig&) const = default;
};

struct ControlConfig {
  Address address{.port = 7701};
  std::optional<std::filesystem::path> token_file;

  bool operator==(const ControlConfig&) const = default;
};

struct WebConfig {
  bool enabled = true;
  Address address{.port = 7702};
  bool is_port_given = false;  ///< If not, a free one will do when the default is taken.
  std::vector<std::string> allowed_hosts;
  std::vector<std::string> allowed_origins;

  bool operator==(const WebConfig&) const = default;
};

struct OscConfig {
  Address address{.port = 7703};
  std::vector<std::string> allow;
  std::optional<Address> reply;  ///< Where replies and the show's events go.

  bool operator==(const OscConfig&) const = default;
};

struct CharacterConfig {
  struct Sequence {
    std::string clip;
    std::filesystem::path file;
  };

  struct SavedPlaylist {
    std::string name;                           ///< As it was written.
    std::optional<std::filesystem::path> file;  ///< Without one, the name is that of a playlist in `playlists_dir`.
  };

  CharacterSettings settings;
  std::optional<Sequence> sequence;  ///< Gives the playlist its items.
  std::optional<SavedPlaylist> saved_playlist;
  std::optional<std::size_t> count;
};

struct StageConfig {
  double tick_rate = 60;
  std::optional<std::chrono::nanoseconds> epoch;  ///< The wall-clock time of tick 0, since 1970.
  LibraryConfig library;
  std::vector<CharacterConfig> characters;
  StreamConfig stream;
  ControlConfig control;
  WebConfig web;
  std::optional<OscConfig> osc;
  std::vector<OutputConfig> outputs;
  std::optional<std::filesystem::path> state_dir;
  std::optional<std::filesystem::path> playlists_dir;
  std::optional<std::filesystem::path> recordings_dir;
  std::optional<ShowConfig> show;

  std::vector<InputConfig> inputs;
  Shard shard;  ///< From the command line. `characters` still has those of every shard.

  // What it was read from, but for the characters. An exported stage starts from it. The document may be null.
  std::shared_ptr<const Json> document;
  std::filesystem::path folder;

  // Both are null if the show has none.
  const TimecodeConfig* timecode() const { return show && show->timecode ? &*show->timecode : nullptr; }
  const TimecodeConfig* timecode_source() const { return timecode() && timecode()->source ? timecode() : nullptr; }
};

}  // namespace mocapd
