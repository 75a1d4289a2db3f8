#include "stage/stage_file.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "formats/limits.hpp"
#include "stage/playlist_json.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostFolders = 256;
constexpr std::size_t kMostCharacters = 4096;
constexpr double kFurthestPlace = 1e9;

/// A name that travels on the wire and into logs.
std::string read_name(const Field& field) {
  std::string name = field.text();
  if (name.empty() || name.size() > limits::kNameBytes || printable(name) != name) {
    field.fail(fmt::format("expected a name of 1 to {} bytes with no control characters, but found {}",
                           limits::kNameBytes, in_quotes(name)));
  }
  return name;
}

/// A stage that was written on Windows has backslashes.
fs::path read_path(const Field& field, const fs::path& folder) {
  std::string text = field.text();
  std::error_code ignored;
  if (!fs::exists(folder / text, ignored)) std::ranges::replace(text, '\\', '/');
  return folder / (text.empty() ? "." : text);
}

ClipSettings::TPose read_t_pose(const Field& field) {
  if (field.is_text()) return {field.text()};
  field.allow({"clip", "time"});
  ClipSettings::TPose t_pose{field["clip"] ? field["clip"].text() : ""};
  field["time"].read_number(t_pose.time, 0, 1e9);
  return t_pose;
}

ClipSettings read_clip_settings(const Field& field) {
  field.allow({"units", "up", "floor", "rate", "leading_t_pose", "position_channels", "humanoid", "t_pose"});
  ClipSettings settings;
  if (const Field units = field["units"]; units.is_text()) {
    settings.metres_per_unit = under_path(units.path(), [text = units.text()] { return parse_units(text); });
  } else {
    units.read_number(settings.metres_per_unit, kSmallestUnit, kLargestUnit);
  }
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
  field.allow({"folders", "clips"});
  LibraryConfig library;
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
  read_playlist_options(field, character.playlist);
  character.playlist.items = read_items(field["items"]);
  if (!field["clip"] && !field["sequence"]) return;
  if (field["items"]) field["items"].fail(R"(a playlist has either "items", or a "clip" and its "sequence")");
  if (field["sequence"]) {
    character.sequence = {field["clip"].text(), read_path(field["sequence"], folder)};
  } else {
    character.playlist.items = {Item{.clip = field["clip"].text()}};
  }
}

CharacterConfig read_character(const Field& field, const fs::path& folder) {
  field.allow({"name", "rig", "place", "autoplay", "rename", "playlist"});
  CharacterConfig character{.name = read_name(field["name"])};
  if (field["rig"]) character.rig = field["rig"].text();
  if (const Field place = field["place"]) {
    place.allow({"x", "z", "yaw"});
    character.place = Place();
    place["x"].read_number(character.place->x, -kFurthestPlace, kFurthestPlace);
    place["z"].read_number(character.place->z, -kFurthestPlace, kFurthestPlace);
    place["yaw"].read_number(character.place->yaw, -3600, 3600);
  }
  field["autoplay"].read_boolean(character.autoplay);
  for (const auto& [joint, name] : field["rename"].members()) character.rename[joint] = read_name(name);
  read_playlist(field["playlist"], folder, character);
  return character;
}

void read_address(const Field& field, Address& address) {
  if (field["host"]) address.host = read_name(field["host"]);
  if (field["port"]) address.port = static_cast<std::uint16_t>(field["port"].whole_number(0, 65535));
}

void read_ports(const Field& root, const fs::path& folder, StageConfig& config) {
  const Field stream = root["stream"];
  read_address(stream.allow({"host", "port", "max_datagram", "spin_us"}), config.stream.address);
  if (stream["max_datagram"]) config.stream.max_datagram = stream["max_datagram"].whole_number(512, 65507);
  if (stream["spin_us"]) config.stream.spin = std::chrono::microseconds(stream["spin_us"].whole_number(0, 10'000));

  const Field control = root["control"];
  read_address(control.allow({"host", "port", "token_file"}), config.control.address);
  if (control["token_file"]) config.control.token_file = read_path(control["token_file"], folder);
  read_address(root["web"].allow({"host", "port"}), config.web);

  const Address& ours = config.control.address;
  if (ours.port != 0 && ours.port == config.stream.address.port && ours.host == config.stream.address.host) {
    control["port"].fail(fmt::format("{} is the stream's port too", ours.port));
  }
}

}  // namespace

StageConfig read_stage_config(const Source& source, const fs::path& folder) {
  const Json document = parse_json(source);
  const Field root(document);
  root.allow({"$schema", "tick_rate", "library", "characters", "stream", "control", "web"});

  StageConfig config;
  root["tick_rate"].read_number(config.tick_rate, kSlowestTickRate, kFastestTickRate);
  config.library = read_library(root["library"], folder);
  std::set<std::string> names;
  for (const Field& field : root["characters"].elements(kMostCharacters)) {
    const std::string& name = config.characters.emplace_back(read_character(field, folder)).name;
    if (!names.insert(name).second) field["name"].fail("another character is named " + in_quotes(name));
  }
  read_ports(root, folder, config);
  return config;
}

Stage load_stage(const fs::path& path) {
  const TextFile file(path, limits::kSmallFileBytes);
  const std::string text = to_utf8(file.source().text);
  const Source source{file.source().name, text};
  try {
    return Stage(read_stage_config(source, path.parent_path()));
  } catch (const InputError& error) {
    if (error.path().empty() && error.reason().starts_with(source.name)) throw;
    throw InputError(error.fault(), fmt::format("{}:{}: {}", source.name, line_of(source, error.path()), error.what()));
  }
}

}  // namespace mocapd
