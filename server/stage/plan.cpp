#include "stage/plan.hpp"

#include <algorithm>

namespace mocapd {

std::size_t Plan::count_until(Tick when) const {
  const auto later = std::ranges::upper_bound(schedule, when, {}, [](const auto& change) { return change->tick; });
  return static_cast<std::size_t>(later - schedule.begin());
}

const Cast& Plan::cast_at(Tick when) const {
  const std::size_t count = std::min(count_until(when), solved);
  return count == 0 ? present : schedule[count - 1]->solution->after;
}

const Cast& Plan::outline_at(Tick when) const {
  const std::size_t count = count_until(when);
  return count > solved ? schedule[count - 1]->outline : cast_at(when);
}

std::vector<TimedCast> Plan::solved_casts() const {
  std::vector<TimedCast> casts = {{tick, present}};
  for (const auto& change : std::span(schedule).first(solved)) casts.push_back({change->tick, change->solution->after});
  return casts;
}

}  // namespace mocapd
