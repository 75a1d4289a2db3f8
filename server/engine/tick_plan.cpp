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

TickPlan plan_ticks(std::span<const Scene> scenes) {
  TickPlan tick_plan;
  std::unordered_map<CharacterId, std::size_t> indices;
  for (const Scene& scene : scenes) {
    const Tick from = &scene == scenes.data() ? std::numeric_limits<Tick>::min() : scene.from;
    std::vector<bool> is_on_stage(tick_plan.size() + scene.cast->size());
    for (const std::shared_ptr<const Character>& character : *scene.cast) {
      const auto [entry, is_new] = indices.try_emplace(character->id, tick_plan.size());
      if (is_new) tick_plan.push_back({character->id, character->name});
      std::vector<Track::Step>& steps = tick_plan[entry->second].steps;
      if (is_new || steps.back().character != character) steps.push_back({from, character});
      is_on_stage[entry->second] = true;
    }
    for (std::size_t index = 0; index < tick_plan.size(); ++index) {
      if (!is_on_stage[index] && tick_plan[index].steps.back().character)
        tick_plan[index].steps.push_back({from, nullptr});
    }
  }
  return tick_plan;
}

}  // namespace mocapd
