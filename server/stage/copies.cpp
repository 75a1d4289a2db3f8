#include "stage/copies.hpp"

#include "support/error.hpp"

namespace mocapd {

std::vector<CharacterSettings> copies_of(const CharacterSettings& settings, std::optional<std::size_t> count) {
  std::vector<CharacterSettings> copies(count.value_or(1), settings);
  for (std::size_t index = 0; count && index < *count; ++index) {
    copies[index].name = name_of_copy(settings.name, index);
    if (settings.wander && index > 0) copies[index].place.reset();
  }
  return copies;
}

void place_wanderer(CharacterSettings& settings, std::vector<GroundPoint>& taken) {
  if (!settings.wander || settings.place) return;
  const Placement room = under_path("wander", [&] { return find_room(*settings.wander, settings.name, taken); });
  settings.place = {room.shift().x, room.shift().y, to_degrees(room.yaw())};
  taken.push_back(room.shift());
}

}  // namespace mocapd
