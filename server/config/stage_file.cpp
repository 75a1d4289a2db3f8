#include "config/stage_file.hpp"

#include <array>
#include <set>

#include <fmt/format.h>

#include "config/character_json.hpp"
#include "config/playlist_json.hpp"
#include "formats/limits.hpp"
#include "support/text.hpp"
#include "support/wall_time.hpp"

namespace mocapd {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostFolders = 256;
constexpr std::size_t kMostOutputs = 256;
constexpr std::size_t kMostAllowed = 256;

ClipSettings::TPose read_t_pose(const Field& field) {
  if (field.is_text()) return {field.text()};
  field.allow({"clip", "time"});
  ClipSettings::TPose t_pose{field["clip"] ? field["clip"].text() : ""};
  field["time"].read_number(t_pose.time, 0, 1e9);
  return t_pose;
}

ClipSettings read_clip_settings(const Field& field) {
  field.allow(
      {"units", "up", "floor", "rate", "leading_t_pose", "position_channels", "humanoid", "t_pose", "animation"});
  ClipSettings settings;
  if (field["animation"]) settings.animation = field["animation"].text();
  if (field["units"]) settings.metres_per_unit = read_units(field["units"]);
  if (const Field up = field["up"]) {
    settings.up = under_path(up.path(), [text = up.text()] { return parse_axis(text); });
  }
  field["floor"].read_number(settings.floor, -limits::kLargestValue, limits::kLargestValue);
  field["rate"].read_number(settings.rate, kSlowestClipRate, kFastestClipRate);
  field["leading_t_pose"].read_boolean(settings.leading_t_pose);
  if (const Field mode = field["position_channels"]) {
    settings.add_positions = mode.choice(std::array<std::string_view, 2>{"replace", "add"}) == 1;
  }
  for (const auto& [bone, joint] : field["humanoid"].members()) settings.humanoid[bone] = joint ? joint.text() : "";
  if (field["t_pose"]) settings.t_pose = read_t_pose(field["t_pose"]);
  return settings;
}

LibraryConfig read_library(const Field& field, const fs::path& folder) {
  field.allow({"folders", "clips", "follow_links"});
  LibraryConfig library;
  field["follow_links"].read_boolean(library.follow_links);
  for (const Field& entry : field["folders"].elements(kMostFolders)) {
    library.folders.push_back(read_path(entry, folder));
  }
  if (library.folders.empty()) {
    field["folders"].fail("is missing or empty; expected a list of the folders that hold the clips");
  }
  for (const auto& [name, settings] : field["clips"].members()) library.clips[name] = read_clip_settings(settings);
  return library;
}

void read_playlist(const Field& field, const fs::path& folder, CharacterConfig& character) {
  field.allow({"items", "clip", "sequence", "loop", "in_place", "within"});
  read_playlist_options(field, character.settings.playlist);
  character.settings.playlist.items = read_items(field["items"]);
  if (!field["clip"] && !field["sequence"]) return;
  if (field["items"]) field["items"].fail(R"(a playlist has either "items", or a "clip" and its "sequence")");
  if (field["sequence"]) {
    character.sequence = {field["clip"].text(), read_path(field["sequence"], folder)};
  } else {
    character.settings.playlist.items = {Item{.clip = field["clip"].text()}};
  }
}

CharacterConfig read_character(const Field& field, const fs::path& folder) {
  field.allow({"name", "rig", "place", "autoplay", "relaxed_hands", "rename", "playlist"});
  CharacterConfig character{read_character_settings(field, field["name"].name())};
  read_playlist(field["playlist"], folder, character);
  return character;
}

std::vector<std::string> read_allowed(const Field& list) {
  std::vector<std::string> names;
  for (const Field& name : list.elements(kMostAllowed)) names.push_back(name.name());
  return names;
}

std::chrono::nanoseconds read_epoch(const Field& field) {
  constexpr double kYear2200 = 7'258'118'400;
  if (!field.is_text()) return std::chrono::microseconds(std::llround(field.number(0, kYear2200) * 1e6));
  const std::optional<std::chrono::nanoseconds> time = parse_wall_time(field.text());
  if (!time) field.fail_expecting(R"(a time such as "2027-03-01T19:30:00Z", or the seconds since 1970)");
  return *time;
}

void read_ports(const Field& root, const fs::path& folder, StageConfig& config) {
  const Field stream = root["stream"];
  stream.allow({"host", "port", "max_datagram", "spin_us", "priority", "token_file"});
  read_address(stream, config.stream.address);
  stream["max_datagram"].read_whole_number(config.stream.max_datagram, 512, 65507);
  stream["spin_us"].read_whole_number(config.stream.spin, 0, 10'000);
  stream["priority"].read_whole_number(config.stream.priority, 0, 99);
  config.stream.token_file = read_optional_path(stream["token_file"], folder);

  const Field control = root["control"];
  read_address(control.allow({"host", "port", "token_file"}), config.control.address);
  config.control.token_file = read_optional_path(control["token_file"], folder);

  const Field web = root["web"];
  read_address(web.allow({"enabled", "host", "port", "allowed_hosts", "allowed_origins"}), config.web.address);
  web["enabled"].read_boolean(config.web.enabled);
  config.web.is_port_given = static_cast<bool>(web["port"]);
  config.web.allowed_hosts = read_allowed(web["allowed_hosts"]);
  config.web.allowed_origins = read_allowed(web["allowed_origins"]);

  if (const Field osc = root["osc"]) {
    read_address(osc.allow({"host", "port", "allow"}), config.osc.emplace().address);
    config.osc->allow = read_allowed(osc["allow"]);
  }

  const Address& ours = config.control.address;
  if (ours.port != 0 && ours == config.stream.address) {
    control["port"].fail(fmt::format("{} is the stream's port too", ours.port));
  }
}

/// The folder that `key` names, which may be a link, or else `usual` in the state's folder, which may not.
std::optional<fs::path> read_folder(const Field& key, const fs::path& folder, const StageConfig& config,
                                    const char* usual) {
  if (key) return read_path(key, folder) / "";
  return config.state_dir ? std::optional(*config.state_dir / usual) : std::nullopt;
}

}  // namespace

StageConfig read_stage_config(const Json& document, const fs::path& folder) {
  const Field root(document);
  root.allow({"$schema", "tick_rate", "epoch", "library", "characters", "stream", "control", "web", "osc", "outputs",
              "state_dir", "playlists_dir", "recordings_dir"});

  StageConfig config;
  root["tick_rate"].read_number(config.tick_rate, kSlowestTickRate, kFastestTickRate);
  if (root["epoch"]) config.epoch = read_epoch(root["epoch"]);
  config.library = read_library(root["library"], folder);
  std::set<std::string> names;
  for (const Field& field : root["characters"].elements(kMostCharacters)) {
    const std::string& name = config.characters.emplace_back(read_character(field, folder)).settings.name;
    if (!names.insert(name).second) field["name"].fail("another character is named " + in_quotes(name));
  }
  read_ports(root, folder, config);
  for (const Field& output : root["outputs"].elements(kMostOutputs)) {
    config.outputs.push_back(
        read_output(output, folder, names.size() == 1 ? std::optional(*names.begin()) : std::nullopt));
  }
  config.state_dir = read_optional_path(root["state_dir"], folder);
  config.playlists_dir = read_folder(root["playlists_dir"], folder, config, "playlists");
  config.recordings_dir = read_folder(root["recordings_dir"], folder, config, "recordings");
  return config;
}

}  // namespace mocapd
