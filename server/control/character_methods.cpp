#include "config/character_json.hpp"
#include "control/method.hpp"
#include "show/reports.hpp"

namespace mocapd {
namespace {

OrderedJson list_characters(Session& session, const Field&) {
  const StageEditor& editor = session.show().editor;
  const Tick tick = editor.now();
  return {{"characters", report_characters(*editor.plan()->cast_at(tick), tick)}};
}

OrderedJson create_character(Draft& draft, const Field& parameters, const SavedPlaylists&) {
  CharacterSettings settings = read_character_settings(parameters, parameters["character"].name());
  const Field playlist = parameters["playlist"];
  playlist.allow({"items", "clip", "sequence_text", "loop", "in_place", "within"});
  settings.playlist = requested_playlist(draft.library(), playlist, {});
  draft.create(std::move(settings));
  return {{"id", draft.cast().back()->id}, {"revision", draft.cast().back()->playlist_revision}};
}

OrderedJson remove_character(Draft& draft, const Field& parameters, const SavedPlaylists&) {
  draft.remove(one_character(draft.cast(), parameters));
  return OrderedJson::object();
}

OrderedJson place_character(Draft& draft, const Field& parameters, const SavedPlaylists&) {
  const auto given = [&](const char* key, double most) {
    return parameters[key] ? std::optional(parameters[key].number(-most, most)) : std::nullopt;
  };
  draft.place(one_character(draft.cast(), parameters), given("x", kFurthestPlace), given("z", kFurthestPlace),
              given("yaw", kWidestYaw));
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
         "Each with name, id, rig, state, playhead, pass, duration, speed, item, label, waiting, pose and revision.",
         true}}},
      {"character.create",
       "Puts a new character on the stage.",
       create_character,
       {{"character", "string", "Its name.", true},
        {"rig", "string", "The clip whose skeleton it has; by default its first item's."},
        {"place", "#place", "Where it starts."},
        {"autoplay", "boolean", "False starts it paused."},
        {"relaxed_hands", "boolean", "False leaves straight the fingers that a clip does not pose."},
        {"rename", "#rename", "New joint names by old."},
        {"playlist", "object", "With items, or clip and sequence_text; and loop, in_place and within."}},
       {{"id", "integer", "Never reused.", true}, {"revision", "integer", "Of its playlist.", true}}},
      {"character.remove",
       "Takes a character off the stage.",
       remove_character,
       {{"character", "string", "Its name.", true}}},
      {"character.place",
       "Moves a figure, with a jump. What is left out stays.",
       place_character,
       {kCharacter,
        {"x", "number", "Metres."},
        {"z", "number", "Metres."},
        {"yaw", "number", "Degrees: 0 faces +Z and 90 faces +X."}}},
  };
}

}  // namespace mocapd
