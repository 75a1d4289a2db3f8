#include "store/saved_state.hpp"

#include <nlohmann/json.hpp>

#include "config/character_json.hpp"
#include "config/playlist_json.hpp"
#include "config/stage_config.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kMostSavedEntries = 10'000'000;
constexpr double kAnyNumber = 1e300;

std::uint64_t count_in(const Field& field) { return field.whole_number(0, kMostExactInteger); }

/// Unlike a list in a stage file, it has to be there.
std::vector<Field> entries_in(const Field& list) {
  if (!list) list.fail_expecting("a list");
  return list.elements(kMostSavedEntries);
}

OrderedJson to_json(const ReservedIds& ids) { return {{"items", ids.items}, {"characters", ids.characters}}; }

ReservedIds read_reserved_ids(const Field& field) {
  ReservedIds ids;
  for (const Field& id : entries_in(field["items"])) ids.items.push_back(count_in(id));
  for (const Field& id : entries_in(field["characters"])) ids.characters.push_back(count_in(id));
  return ids;
}

CharacterSettings read_saved_settings(const Field& field) {
  field.allow({"name", "rig", "place", "autoplay", "relaxed_hands", "rename", "playlist"});
  CharacterSettings settings = read_character_settings(field, field["name"].name());
  const Field playlist = field["playlist"];
  playlist.allow({"items", "loop", "in_place", "within"});
  for (const Field& item : entries_in(playlist["items"])) settings.playlist.items.push_back(read_item(item));
  read_playlist_options(playlist, settings.playlist);
  return settings;
}

OrderedJson to_json(const ResumePoint& mark) {
  OrderedJson json = {{"item", mark.item},
                      {"pass", mark.pass},
                      {"finished", mark.finished},
                      {"x", mark.footing.position.x},
                      {"z", mark.footing.position.y},
                      {"yaw", to_degrees(mark.footing.yaw)},
                      {"seconds", mark.seconds},
                      {"released", mark.released}};
  if (mark.tether_point) json["tether"] = {{"x", mark.tether_point->x}, {"z", mark.tether_point->y}};
  return json;
}

ResumePoint read_resume_point(const Field& mark) {
  const auto number = [](const Field& field) { return field.number(-kAnyNumber, kAnyNumber); };
  const auto point = [&](const Field& field) { return GroundPoint(number(field["x"]), number(field["z"])); };
  return {count_in(mark["item"]),
          count_in(mark["pass"]),
          mark["finished"].boolean(),
          {point(mark), to_radians(number(mark["yaw"]))},
          mark["seconds"].number(0, 1e12),
          mark["released"].boolean(),
          mark["tether"] ? std::optional(point(mark["tether"])) : std::nullopt};
}

OrderedJson to_json(const SavedCharacter& character) {
  return {{"settings", to_saved_json(character.settings)},
          {"ids", to_json(character.ids)},
          {"revision", character.revision},
          {"paused", character.paused},
          {"speed", character.speed},
          {"bookmark", to_json(character.bookmark)},
          {"files", character.files}};
}

SavedCharacter read_saved_character(const Field& field) {
  std::map<std::string, std::string> files;
  for (const auto& [name, file] : field["files"].members()) files[name] = file.text();
  return {read_saved_settings(field["settings"]),
          read_reserved_ids(field["ids"]),
          count_in(field["revision"]),
          field["paused"].boolean(),
          field["speed"].number(Playback::kSlowest, Playback::kFastest),
          read_resume_point(field["bookmark"]),
          std::move(files)};
}

}  // namespace

SavedCharacter saved(const Character& character, Tick tick) {
  SavedCharacter entry{{character.name, std::nullopt, character.place, character.autoplay, character.rename,
                        *character.playlist, character.relaxed_hands},
                       {.characters = {character.id}},
                       character.playlist_revision};
  for (const Item& item : character.playlist->items) {
    entry.ids.items.push_back(item.id);
    entry.files.try_emplace(item.clip, item.capture->file_name);
  }
  if (!character.playback) return entry;
  entry.settings.rig = character.body->rig_name;
  entry.files.try_emplace(character.body->rig_name, character.body->rig->file_name);
  entry.paused = character.playback->is_paused();
  entry.speed = character.playback->speed();
  entry.bookmark = character.playback->resume_point_at(tick);
  return entry;
}

OrderedJson to_json(const SavedState& state) {
  OrderedJson json = {{"version", kStateVersion},
                      {"epoch_unix_us", state.epoch.count()},
                      {"tick_rate", state.tick_rate},
                      {"tick", state.tick},
                      {"next_item_id", state.next_item_id},
                      {"next_character_id", state.next_character_id},
                      {"next_schedule_id", state.next_schedule_id},
                      {"stage_file", OrderedJson::array()},
                      {"characters", OrderedJson::array()},
                      {"schedule", OrderedJson::array()}};
  for (const CharacterSettings& settings : state.stage_file) json["stage_file"].push_back(to_saved_json(settings));
  for (const SavedCharacter& character : state.characters) json["characters"].push_back(to_json(character));
  for (const SavedCall& call : state.schedule) {
    json["schedule"].push_back(
        {{"id", call.id}, {"tick", call.tick}, {"call", *call.call}, {"ids", to_json(call.ids)}});
  }
  return json;
}

SavedState read_state(const Json& document) {
  const Field root(document);
  root["version"].whole_number(1, kStateVersion);
  SavedState state{std::chrono::microseconds(count_in(root["epoch_unix_us"])),
                   root["tick_rate"].number(kSlowestTickRate, kFastestTickRate),
                   static_cast<Tick>(count_in(root["tick"])),
                   count_in(root["next_item_id"]),
                   count_in(root["next_character_id"]),
                   count_in(root["next_schedule_id"])};
  for (const Field& field : entries_in(root["stage_file"])) state.stage_file.push_back(read_saved_settings(field));
  for (const Field& field : entries_in(root["characters"])) state.characters.push_back(read_saved_character(field));
  for (const Field& field : entries_in(root["schedule"])) {
    field["call"]["method"].text();
    state.schedule.push_back({count_in(field["id"]), static_cast<Tick>(count_in(field["tick"])),
                              std::make_shared<Json>(field["call"].json()), read_reserved_ids(field["ids"])});
  }
  return state;
}

}  // namespace mocapd
