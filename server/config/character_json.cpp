#include "config/character_json.hpp"

#include <utility>

#include <nlohmann/json.hpp>

#include "config/playlist_json.hpp"

namespace mocapd {

CharacterSettings read_character_settings(const Field& object, std::string name) {
  CharacterSettings character{std::move(name)};
  if (object["rig"]) character.rig = object["rig"].text();
  if (const Field place = object["place"]) {
    place.allow({"x", "z", "yaw"});
    character.place = Place();
    place["x"].read_number(character.place->x, -kFurthestPlace, kFurthestPlace);
    place["z"].read_number(character.place->z, -kFurthestPlace, kFurthestPlace);
    place["yaw"].read_number(character.place->yaw, -kWidestYaw, kWidestYaw);
  }
  object["autoplay"].read_boolean(character.autoplay);
  object["relaxed_hands"].read_boolean(character.relaxed_hands);
  for (const auto& [joint, new_name] : object["rename"].members()) character.rename[joint] = new_name.name();
  return character;
}

OrderedJson to_saved_json(const CharacterSettings& settings) {
  OrderedJson json = {{"name", settings.name}};
  if (settings.rig) json["rig"] = *settings.rig;
  if (const auto& place = settings.place) json["place"] = {{"x", place->x}, {"z", place->z}, {"yaw", place->yaw}};
  if (!settings.autoplay) json["autoplay"] = false;
  if (!settings.relaxed_hands) json["relaxed_hands"] = false;
  if (!settings.rename.empty()) json["rename"] = settings.rename;
  json["playlist"] = to_saved_json(settings.playlist);
  return json;
}

}  // namespace mocapd
