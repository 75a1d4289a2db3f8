#include "store/saved_state.hpp"

#include <utility>

#include <nlohmann/json.hpp>

#include "config/character_json.hpp"
#include "config/playlist_json.hpp"
#include "config/steering_json.hpp"
#include "program/layers/takeovers.hpp"

namespace mocapd {

namespace {

constexpr std::size_t kMostSavedEntries = 10'000'000;
constexpr double kAnyNumber = 1e300;

/// Ids go on the wire in 32 bits, and there has to be room for more. No show has made half that many characters.
constexpr std::uint64_t kHighestCharacterId = std::uint64_t{1} << 31U;
constexpr std::uint64_t kHighestId = kMostExactInteger / 2;

std::uint64_t count_in(const Field& field) { return field.whole_number(0, kMostExactInteger); }

OrderedJson to_json(const ReservedIds& ids) { return {{"items", ids.items}, {"characters", ids.characters}}; }

ReservedIds read_reserved_ids(const Field& field) {
  ReservedIds ids;
  for (const Field& id : saved_entries(field["items"])) ids.items.push_back(id.whole_number(0, kHighestId));
  for (const Field& id : saved_entries(field["characters"])) {
    ids.characters.push_back(id.whole_number(0, kHighestCharacterId));
  }
  return ids;
}

GroundPoint read_point(const Field& object) {
  return {object["x"].number(-kAnyNumber, kAnyNumber), object["z"].number(-kAnyNumber, kAnyNumber)};
}

OrderedJson to_json(const Placement& figure) {
  return {{"x", figure.shift().x}, {"z", figure.shift().y}, {"yaw", to_degrees(figure.yaw())}};
}

Placement read_placement(const Field& object) {
  const double yaw = to_radians(object["yaw"].number(-kAnyNumber, kAnyNumber));
  return Placement::taking(GroundPoint(0), read_point(object), yaw);
}

OrderedJson to_json(const ResumePoint& point) {
  OrderedJson json = {{"item", point.item}, {"pass", point.pass}, {"finished", point.finished}};
  json.update(to_json(point.figure));
  json["seconds"] = point.seconds.count();
  json["released"] = point.released;
  if (point.tether_point) json["tether"] = {{"x", point.tether_point->x}, {"z", point.tether_point->y}};
  return json;
}

ResumePoint read_resume_point(const Field& object) {
  return {count_in(object["item"]),
          count_in(object["pass"]),
          object["finished"].boolean(),
          read_placement(object),
          Seconds(object["seconds"].number(0, kMostSavedSeconds)),
          object["released"].boolean(),
          object["tether"] ? std::optional(read_point(object["tether"])) : std::nullopt};
}

OrderedJson to_json(const InterludePoint& point) {
  OrderedJson json = to_json(point.figure);
  json["item"] = item_fields().write(point.item, FieldTable<Item>::Defaults::LeftOut);
  json["seconds"] = point.seconds.count();
  json["blend_back"] = point.blend_back.count();
  return json;
}

InterludePoint read_interlude_point(const Field& object) {
  return {item_fields().read(object["item"]), read_placement(object),
          Seconds(object["seconds"].number(0, kMostSavedSeconds)),
          Seconds(object["blend_back"].number(0, kLongestLiveBlend.count()))};
}

OrderedJson to_json(const SteeringPoint& point) {
  OrderedJson json = to_json(point.stance);
  json["kind"] = kSteeringNames.at(static_cast<std::size_t>(point.kind));
  if (point.mark.to) json["mark"] = mark_fields().write(point.mark);
  return json;
}

SteeringPoint read_steering_point(const Field& object) {
  return {static_cast<Steering::Kind>(object["kind"].choice(kSteeringNames)), read_placement(object),
          mark_fields().read(object["mark"])};
}

OrderedJson to_json(const LayerProgress& progress) {
  OrderedJson json = {{"seconds", progress.seconds.count()},
                      {"start", progress.start.count()},
                      {"paused", progress.is_paused},
                      {"opening", progress.is_opening}};
  if (progress.anchor) json["anchor"] = to_json(*progress.anchor);
  return json;
}

LayerProgress read_layer_progress(const Field& object) {
  return {Seconds(object["seconds"].number(0, kMostSavedSeconds)),
          Seconds(object["start"].number(0, kMostSavedSeconds)), object["paused"].boolean(),
          object["opening"].boolean(),
          object["anchor"] ? std::optional(read_placement(object["anchor"])) : std::nullopt};
}

/// A performer is not there after a restart, so the playlist is to go on from where they have taken the figure.
void hand_back_from_performers(Program& program, FineTick time) {
  for (std::size_t index = 0; index < program.layers.size(); ++index) {
    const Layer& layer = program.layers[index];
    if (!layer.live || !layer.takeover || layer.takeover->has_handed_back) continue;
    const Placement stance = stance_beneath(program, index + 1, time);
    carry_beneath(program, index, stance * stance_beneath(program, index, time).inverse());
  }
}

void save_layers(const Program& program, FineTick time, SavedCharacter& entry) {
  std::size_t room_for_gestures = kMostLayers - std::exchange(entry.settings.layers, {}).size();
  for (const Layer& layer : program.layers) {
    if (layer.leaving || (layer.is_passing() && room_for_gestures == 0)) continue;
    if (layer.is_passing()) --room_for_gestures;
    entry.settings.layers.push_back(*layer.settings);
    entry.layers.push_back(progress_of(layer, time, program.base.rate()));
    for (const Item& item : layer.clip ? std::span(layer.clip->timeline->playlist().items) : std::span<const Item>()) {
      entry.files.try_emplace(item.clip, item.capture->rig->file_name);
    }
  }
}

}  // namespace

SavedCharacter saved(Character character, Tick tick, FineTick time, std::span<const Item> items) {
  character.follow_live_walk(time);
  character.catch_up(time);
  if (character.program && character.playback().is_suspended()) {
    character.change_program(time, [&](Program& program) { hand_back_from_performers(program, time); });
  }
  const Playlist& whole = *character.playlist;
  SavedCharacter entry{
      .settings = character.settings({{items.begin(), items.end()}, whole.loop, whole.in_place, whole.within}),
      .ids = {.characters = {character.id}},
      .revision = character.playlist_revision,
      .tick = tick};
  for (const Item& item : items) {
    entry.ids.items.push_back(item.id);
    if (item.capture) entry.files.try_emplace(item.clip, item.capture->rig->file_name);
  }
  if (!character.program) return entry;

  entry.files.try_emplace(character.body->rig_name, character.body->rig->file_name);
  entry.paused = character.playback().is_paused();
  entry.speed = character.playback().speed();
  entry.resume_point = character.playback().resume_point_at(time);
  save_layers(*character.program, time, entry);
  entry.gestures = character.gestures;
  entry.steering = character.playback().steering_point_at(time);
  entry.held = character.playback().held_pose();
  entry.interlude = character.playback().interlude_point_at(time);
  return entry;
}

OrderedJson to_json(const SavedState& state) {
  OrderedJson json = {{"version", kStateVersion},
                      {"epoch_unix_us", state.clock.epoch.count()},
                      {"tick_rate", state.clock.tick_rate},
                      {"tick", state.tick}};
  if (state.journal) json["journal"] = *state.journal;
  json.update(to_json(state.next_ids));
  json["stage_file"] = to_json(*state.stage_file);
  json["characters"] = OrderedJson::array();
  json["schedule"] = OrderedJson::array();
  for (const SavedCharacter& character : state.characters) json["characters"].push_back(to_json(character, state.tick));
  for (const ScheduledCall& call : state.schedule) json["schedule"].push_back(to_json(call));
  if (state.show) json["show"] = *state.show;
  return json;
}

SavedState read_state(const Json& document) {
  const Field root(document);
  root["version"].whole_number(1, kStateVersion);
  SavedState state{{std::chrono::microseconds(count_in(root["epoch_unix_us"])),
                    root["tick_rate"].number(kSlowestTickRate, kFastestTickRate)},
                   static_cast<Tick>(count_in(root["tick"])),
                   read_next_ids(root),
                   read_stage_characters(root["stage_file"])};
  for (const Field& field : saved_entries(root["characters"])) {
    state.characters.push_back(read_saved_character(field, state.tick));
  }
  for (const Field& field : saved_entries(root["schedule"])) state.schedule.push_back(read_scheduled_call(field));
  if (root["journal"]) state.journal = count_in(root["journal"]);
  if (root["show"]) state.show = std::make_shared<const Json>(root["show"].json());
  return state;
}

std::vector<Field> saved_entries(const Field& list) {
  if (!list) list.fail_expecting("a list");
  return list.elements(kMostSavedEntries);
}

OrderedJson to_json(const NextIds& ids) {
  return {{"next_item_id", ids.item}, {"next_character_id", ids.character}, {"next_schedule_id", ids.schedule}};
}

NextIds read_next_ids(const Field& object) {
  // A counter that is too high to be true counts as damaged, as one that is too low does. See reserve_ids.
  const auto counter = [&](const char* key, std::uint64_t highest) -> std::uint64_t {
    const double next = object[key].number(0, kAnyNumber);
    return next > static_cast<double>(highest) ? 0 : static_cast<std::uint64_t>(next);
  };
  return {counter("next_item_id", kHighestId), counter("next_character_id", kHighestCharacterId),
          std::max<std::uint64_t>(counter("next_schedule_id", kHighestId), 1)};
}

OrderedJson to_json(const StageCharacters& characters) {
  OrderedJson json = OrderedJson::array();
  for (const CharacterSettings& settings : characters) json.push_back(to_saved_json(settings));
  return json;
}

std::shared_ptr<const StageCharacters> read_stage_characters(const Field& list) {
  StageCharacters characters;
  for (const Field& field : saved_entries(list)) characters.push_back(read_saved_settings(field));
  return std::make_shared<const StageCharacters>(std::move(characters));
}

OrderedJson to_json(const SavedCharacter& character, Tick tick) {
  OrderedJson json = {{"settings", to_saved_json(character.settings)},
                      {"ids", to_json(character.ids)},
                      {"revision", character.revision},
                      {"paused", character.paused},
                      {"speed", character.speed},
                      {"bookmark", to_json(character.resume_point)},
                      {"files", character.files}};
  if (character.tick != tick) json["tick"] = character.tick;
  if (character.held != HeldPose::None) json["pose"] = kHeldPoseNames.at(static_cast<std::size_t>(character.held));
  for (const LayerProgress& layer : character.layers) json["layers"].push_back(to_json(layer));
  if (!character.gestures.empty()) json["gestures"] = character.gestures;
  if (character.steering) json["steering"] = to_json(*character.steering);
  if (character.interlude) json["interlude"] = to_json(*character.interlude);
  return json;
}

SavedCharacter read_saved_character(const Field& object, Tick tick) {
  SavedCharacter character{read_saved_settings(object["settings"]),
                           read_reserved_ids(object["ids"]),
                           count_in(object["revision"]),
                           object["paused"].boolean(),
                           object["speed"].number(Playback::kSlowest, Playback::kFastest),
                           read_resume_point(object["bookmark"]),
                           object["tick"] ? static_cast<Tick>(count_in(object["tick"])) : tick};
  for (const auto& [name, file] : object["files"].members()) character.files[name] = file.text();
  object["pose"].read_choice(character.held, kHeldPoseNames);
  if (object["steering"]) character.steering = read_steering_point(object["steering"]);
  if (object["interlude"]) character.interlude = read_interlude_point(object["interlude"]);
  for (const Field& layer : object["layers"].elements(kMostLayers))
    character.layers.push_back(read_layer_progress(layer));
  for (const Field& name : object["gestures"].elements(Character::kMostGestures))
    character.gestures.push_back(name.name());
  if (character.layers.size() != character.settings.layers.size()) object["layers"].fail("expected one for each layer");
  if (character.ids.characters.size() != 1 || character.ids.items.size() != character.settings.playlist.items.size()) {
    object["ids"].fail("expected one id for the character, and one for each of its items");
  }
  return character;
}

OrderedJson to_json(const ScheduledCall& call) {
  return {{"id", call.id}, {"tick", call.tick}, {"call", *call.call}, {"ids", to_json(call.ids)}};
}

ScheduledCall read_scheduled_call(const Field& object) {
  object["call"]["method"].text();
  return {object["id"].whole_number(0, kHighestId), static_cast<Tick>(count_in(object["tick"])),
          std::make_shared<Json>(object["call"].json()), read_reserved_ids(object["ids"])};
}

}  // namespace mocapd
