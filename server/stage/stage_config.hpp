#pragma once

// A stage as its file describes it. docs/stage.md gives the meaning of each field.

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "stage/library.hpp"
#include "timeline/playlist.hpp"

namespace mocapd {

inline constexpr double kSlowestTickRate = 1;
inline constexpr double kFastestTickRate = 1000;

struct Address {
  std::string host = "127.0.0.1";
  std::uint16_t port = 0;  ///< 0 picks a free one.
};

struct StreamConfig {
  Address address{.port = 7700};
  std::size_t max_datagram = 1200;
  std::chrono::microseconds spin{200};  ///< Before each deadline, in place of sleep.
};

struct ControlConfig {
  Address address{.port = 7701};
  std::optional<std::filesystem::path> token_file;
};

struct Place {
  double x = 0;  ///< Metres.
  double z = 0;
  double yaw = 0;  ///< Degrees: 0 faces +Z and 90 faces +X.
};

struct CharacterConfig {
  struct Sequence {
    std::string clip;
    std::filesystem::path file;
  };

  std::string name;
  std::optional<std::string> rig;
  std::optional<Place> place;
  bool autoplay = true;
  std::map<std::string, std::string> rename;  ///< New joint names by old.
  Playlist playlist;
  std::optional<Sequence> sequence;  ///< Gives the playlist its items.
};

struct StageConfig {
  double tick_rate = 60;
  LibraryConfig library;
  std::vector<CharacterConfig> characters;
  StreamConfig stream;
  ControlConfig control;
  Address web{.port = 7702};
};

}  // namespace mocapd
