#include "config/character_json.hpp"

#include "config/layer_json.hpp"
#include "config/playlist_json.hpp"
#include "config/steering_json.hpp"

namespace mocapd {

namespace {

ValueType<Place> place_type() {
  const Schema schema = place_fields().schema().or_null().with({{"description", "Where the pelvis starts."}});
  return {schema.named("place"), place_fields().type().read,
          [](const Place& place) { return place_fields().write(place); }};
}

auto rename_type() {
  const auto names = value::map(value::name());
  return names.described_as(
      names.schema.or_null().with({{"description", "New names for joints, by their old ones."}}).named("rename"));
}

const FieldTable<CharacterSettings>& saved_character_fields() {
  const auto write_playlist = [](const Playlist& playlist) { return to_saved_json(playlist); };
  static const auto table =
      FieldTable<CharacterSettings>()
          .add("name", &CharacterSettings::name, value::name())
          .required()
          .add_all(character_fields(), std::identity())
          .add("playlist", &CharacterSettings::playlist, ValueType<Playlist>{{}, read_saved_playlist, write_playlist})
          .required();
  return table;
}

}  // namespace

const FieldTable<Place>& place_fields() {
  using namespace value;
  static const auto table = FieldTable<Place>()
                                .add("x", &Place::x, number(-kFurthestPlace, kFurthestPlace), "The metres along X.")
                                .add("z", &Place::z, number(-kFurthestPlace, kFurthestPlace), "The metres along Z.")
                                .add("yaw", &Place::yaw, number(-kWidestYaw, kWidestYaw),
                                     "The facing in degrees: 0 faces +Z and 90 faces +X.");
  return table;
}

const FieldTable<CharacterSettings>& character_fields() {
  using namespace value;
  using Settings = CharacterSettings;
  static const auto table =
      FieldTable<Settings>()
          .add("rig", &Settings::rig, text(),
               "The clip whose skeleton it has. By default that is its gait's first, or its first item's.")
          .add("place", &Settings::place, place_type(), "Where it starts.")
          .add("autoplay", &Settings::autoplay, boolean(), "False starts it paused.")
          .add("relaxed_hands", &Settings::relaxed_hands, boolean(),
               "False leaves straight the fingers that a clip does not pose.")
          .add("rename", &Settings::rename, rename_type(), "New names for joints, by their old ones.")
          .add("layers", &Settings::layers, layer_list(), "What plays over its playlist, from the lowest up.")
          .add("aims", &Settings::aims, aim_list(), "What it looks at and reaches for.")
          .add("gait", &Settings::gait, name(), "The one of the stage's gaits that it walks with.")
          .add("wander", &Settings::wander, wander_type(), "Has it wander, in place of its playlist.");
  return table;
}

OrderedJson to_saved_json(const CharacterSettings& settings) {
  return saved_character_fields().write(settings, FieldTable<CharacterSettings>::Defaults::LeftOut);
}

CharacterSettings read_saved_settings(const Field& object) { return saved_character_fields().read(object); }

}  // namespace mocapd
