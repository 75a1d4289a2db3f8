#include "config/character_json.hpp"
#include "config/playlist_json.hpp"
#include "control/method.hpp"
#include "control/reports.hpp"
#include "stage/copies.hpp"
#include "stage/facing.hpp"

namespace mocapd {
namespace {

OrderedJson list_characters(Session& session, const Field&) {
  return {{"characters", report(status_of(session.show().editor.shown()))}};
}

std::vector<GroundPoint> where_all_stand(const Draft& draft) {
  std::vector<GroundPoint> points;
  for (const CharacterId id : draft.cast().ids()) {
    if (!draft[id].program) continue;
    const Place place = place_at(draft[id], draft.time());
    points.emplace_back(place.x, place.z);
  }
  return points;
}

OrderedJson create_character(Draft& draft, const Field& parameters, const SavedPlaylists&) {
  CharacterSettings settings{parameters["character"].name()};
  character_fields().read_into(parameters, settings);
  const Field playlist = parameters["playlist"];
  std::vector<std::string_view> keys = {"items", "clip", "sequence_text"};
  for (const KeyDescription& key : playlist_option_fields().keys()) keys.push_back(key.name);
  playlist.allow(keys, kReportedPlaylistKeys);
  settings.playlist = requested_playlist(draft.library(), playlist, {});
  std::optional<std::size_t> count;
  if (parameters["count"]) count = parameters["count"].whole_number(1, kMostWrittenCharacters);

  std::vector<GroundPoint> taken = settings.wander ? where_all_stand(draft) : std::vector<GroundPoint>();
  if (settings.place) taken.emplace_back(settings.place->x, settings.place->z);
  OrderedJson result;
  for (CharacterSettings& copy : copies_of(settings, count, draft.context().shard)) {
    place_wanderer(copy, taken);
    const CharacterId id = draft.create(copy);
    if (result.is_null()) result = {{"id", id}, {"revision", draft[id].playlist_revision}};
    if (count) result["characters"].push_back(copy.name);
  }
  for (std::size_t index = 0; index < settings.aims.size(); ++index) {
    under_index("aims", index, [&] { check_aim(draft.cast(), settings.aims[index]); });
  }
  return result;
}

OrderedJson remove_character(Draft& draft, const Field& parameters, const SavedPlaylists&) {
  const CharacterId id = one_character(draft.cast(), parameters).id;
  draft.release_aims_at(id);
  draft.remove(id);
  return OrderedJson::object();
}

OrderedJson set_character(Draft& draft, const Field& parameters, const SavedPlaylists&) {
  draft.set_gait(one_rigged_character(draft.cast(), parameters).id, parameters["gait"].name());
  return OrderedJson::object();
}

OrderedJson place_character(Draft& draft, const Field& parameters, const SavedPlaylists&) {
  const CharacterId id = one_character(draft.cast(), parameters).id;
  Place place;
  place_fields().read_into(parameters, place);
  const auto if_given = [&](const char* key, double value) {
    return parameters[key] ? std::optional(value) : std::nullopt;
  };
  draft.place(id, if_given("x", place.x), if_given("z", place.z), if_given("yaw", place.yaw));
  return OrderedJson::object();
}

}  // namespace

std::vector<Method> character_methods() {
  return {
      {"character.list",
       "Lists the characters.",
       list_characters,
       {},
       {{"characters", "object[]",
         "Each with name, id, rig, state, playhead, pass, duration, speed, item, label, waiting, pose, cut_in, "
         "revision, layers, aims, place, x, z, yaw, gait, steering and wander.",
         true}}},
      {"character.create",
       "Puts a new character on the stage.",
       create_character,
       slots_around({{"character", "string", "Its name.", true}}, character_fields().keys(),
                    {{"playlist", "object", "With items, or clip and sequence_text; and loop, in_place and within."},
                     {"count", "integer", "Makes so many, with -1, -2 and so on after the name."}}),
       {{"id", "integer", "Never reused.", true},
        {"revision", "integer", "Of its playlist.", true},
        {"characters", "string[]", "With a count, their names. The id is then the first one's."}}},
      {"character.remove",
       "Takes a character off the stage.",
       remove_character,
       {{"character", "string", "Its name.", true}}},
      {"character.set",
       "Gives a character a gait, or another one.",
       set_character,
       {kCharacter, {"gait", "string", "Which of the stage's gaits it walks with.", true}}},
      {"character.place", "Moves a figure, with a jump. What is left out stays.", place_character,
       slots_around({kCharacter}, place_fields().keys())},
  };
}

}  // namespace mocapd
