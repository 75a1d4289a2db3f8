#pragma once

// What each subcommand is given. Results go to standard output, and a failure is an exception.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "config/stage_config.hpp"
#include "formats/writers.hpp"

namespace mocapd {

/// Addresses from the command line, which take the place of the stage's.
struct Ports {
  std::optional<Address> stream;
  std::optional<Address> control;
  std::optional<Address> web;
};

struct ServeOptions {
  std::filesystem::path config;
  Shard shard;
  Ports ports;
  bool fresh = false;  ///< Start from the stage file, and set any saved state aside.
};

struct PlayOptions {
  std::vector<std::filesystem::path> clips;
  std::optional<std::filesystem::path> sequence;
  ClipSettings settings;
  double tick_rate = StageConfig().tick_rate;
  Ports ports;
  std::optional<Address> vmc;
  std::optional<Address> vmc_in;
  std::optional<std::filesystem::path> rig;
};

struct InfoOptions {
  std::filesystem::path clip;
  ClipSettings settings;
  bool ranges = false;
  bool json = false;
};

/// How a file is written, for both convert and render.
struct OutputOptions {
  std::filesystem::path path;
  std::optional<double> metres_per_unit;
  std::optional<SignedAxis> up;
  CsvColumns csv = CsvColumns::Channels;
  bool rest_pose = false;
  bool plain_names = false;
};

struct ConvertOptions {
  std::filesystem::path clip;
  ClipSettings settings;
  std::optional<double> rate;
  std::optional<Seconds> in;
  std::optional<Seconds> out;
  std::optional<std::filesystem::path> sequence;
  std::optional<Seconds> blend;
  OutputOptions output;
};

struct RenderOptions {
  std::filesystem::path config;
  Shard shard;
  std::optional<std::string> character;
  std::optional<Seconds> seconds;
  bool all = false;
  std::optional<std::string> format;  ///< The extension of the files that `all` writes in a folder, with no dot.
  OutputOptions output;
};

struct SuggestOptions {
  std::vector<std::filesystem::path> clips;  ///< One for its loops, or two for the joins between them.
  ClipSettings settings;
  std::size_t count = 10;
  Seconds shortest_loop = 0.5_s;
  bool json = false;
};

void run_serve(const ServeOptions& options);
void run_check(const ServeOptions& options);
void run_play(const PlayOptions& options);
void run_info(const InfoOptions& options);
void run_convert(const ConvertOptions& options);
void run_render(const RenderOptions& options);
void run_schema();
void run_suggest(const SuggestOptions& options);

}  // namespace mocapd
