#include "stage/copies.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace mocapd {

std::vector<CharacterSettings> copies_of(const CharacterSettings& settings, std::optional<std::size_t> count,
                                         const Shard& shard) {
  std::vector<CharacterSettings> copies;
  const std::vector<std::string> names = names_of_copies(settings.name, count);
  for (const std::string& name : names) {
    if (!shard.has(name)) continue;
    CharacterSettings& copy = copies.emplace_back(settings);
    copy.name = name;
    if (settings.wander && name != names.front()) copy.place.reset();
  }
  if (copies.empty() || shard.is_whole()) return copies;

  for (std::size_t aim = 0; aim < settings.aims.size(); ++aim) {
    shard.require(settings.aims[aim].at.character, index_path("aims", aim) + ".at.character");
  }
  for (std::size_t item = 0; item < settings.playlist.items.size(); ++item) {
    shard.require(settings.playlist.items[item].mark.character, index_path("playlist.items", item) + ".face");
  }
  return copies;
}

bool has_any_copy(const std::string& name, std::optional<std::size_t> count, const Shard& shard) {
  return std::ranges::any_of(names_of_copies(name, count), [&](const std::string& copy) { return shard.has(copy); });
}

void place_wanderer(CharacterSettings& settings, std::vector<GroundPoint>& taken) {
  if (!settings.wander || settings.place) return;
  const Placement room = under_path("wander", [&] { return find_room(*settings.wander, settings.name, taken); });
  settings.place = {room.shift().x, room.shift().y, to_degrees(room.yaw())};
  taken.push_back(room.shift());
}

}  // namespace mocapd
