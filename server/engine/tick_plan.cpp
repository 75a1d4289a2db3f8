#include "engine/tick_plan.hpp"

#include <algorithm>
#include <limits>
#include <unordered_map>

namespace mocapd {

const Playback* Track::playback_at(Tick tick) const {
  const auto after = std::ranges::upper_bound(steps, tick, {}, &Step::from);
  const Character* character = after == steps.begin() ? nullptr : std::prev(after)->character.get();
  return character != nullptr && character->playback ? &*character->playback : nullptr;
}

Lineup line_up(std::span<const Scene> scenes) {
  Lineup lineup;
  std::unordered_map<CharacterId, std::size_t> indices;
  for (const Scene& scene : scenes) {
    const Tick from = &scene == scenes.data() ? std::numeric_limits<Tick>::min() : scene.from;
    std::vector<bool> is_on_stage(lineup.size() + scene.cast->size());
    for (const std::shared_ptr<const Character>& character : *scene.cast) {
      const auto [entry, is_new] = indices.try_emplace(character->id, lineup.size());
      if (is_new) lineup.push_back({character->id, character->name});
      std::vector<Track::Step>& steps = lineup[entry->second].steps;
      if (is_new || steps.back().character != character) steps.push_back({from, character});
      is_on_stage[entry->second] = true;
    }
    for (std::size_t index = 0; index < lineup.size(); ++index) {
      if (!is_on_stage[index] && lineup[index].steps.back().character) lineup[index].steps.push_back({from, nullptr});
    }
  }
  return lineup;
}

}  // namespace mocapd
