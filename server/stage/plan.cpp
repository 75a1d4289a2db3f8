#include "stage/plan.hpp"

#include <algorithm>
#include <span>

#include "support/parallel.hpp"

namespace mocapd {
namespace {

/// Calls `on_change` with the present and each solved change, and between them `on_cue` with each cue up to `until`.
/// Both are given the first tick that shows it, and the stage there.
template <class OnChange, class OnCue>
void for_each_landing(const Plan& plan, Tick until, OnChange on_change, OnCue on_cue) {
  for (std::size_t count = 0; count <= plan.solved; ++count) {
    const Tick from = count == 0 ? plan.tick : plan.schedule[count - 1]->tick;
    const StageState& state = count == 0 ? plan.present : plan.schedule[count - 1]->solution->after;
    on_change(from, state);
    if (!state.show) continue;

    const Tick last = count < plan.solved ? std::min(until, plan.schedule[count]->tick - 1) : until;
    const ShowClock& clock = state.show->clock;
    const CueChain& chain = *state.show->remaining;
    for (std::size_t cue = chain.count_until(clock.time_at(from)); cue < chain.count_until(clock.time_at(last));
         ++cue) {
      on_cue(clock.first_tick_at(chain.cues()[cue].time), state);
    }
  }
}

}  // namespace

void list_unsolved(const Cast& solved, const Cast& cast, std::vector<const LiveBlend*>& blends) {
  for (const CharacterId id : cast.differences(solved)) {
    if (const Program* program = cast.programs().find(id)) program->base.list_unsolved(blends);
  }
  std::ranges::sort(blends);
  blends.erase(std::ranges::unique(blends).begin(), blends.end());
}

void solve_blends(std::span<const LiveBlend* const> blends) {
  constexpr std::size_t kBlendsATask = 8;  // One task alone starts no thread.
  parallel_for((blends.size() + kBlendsATask - 1) / kBlendsATask, [&](std::size_t task) {
    const std::size_t end = std::min((task + 1) * kBlendsATask, blends.size());
    for (std::size_t index = task * kBlendsATask; index < end; ++index) blends[index]->solved();
  });
}

std::size_t Plan::count_until(Tick when) const {
  const auto later = std::ranges::upper_bound(schedule, when, {}, [](const auto& change) { return change->tick; });
  return static_cast<std::size_t>(later - schedule.begin());
}

const StageState& Plan::state_at(Tick when) const {
  const std::size_t count = std::min(count_until(when), solved);
  return count == 0 ? present : schedule[count - 1]->solution->after;
}

Cast Plan::outline_at(Tick when) const {
  const std::size_t count = count_until(when);
  return (count > solved ? schedule[count - 1]->outline : state_at(when)).at(when).cast;
}

std::vector<TimedCast> Plan::solved_casts() const {
  std::vector<TimedCast> casts;
  const auto add = [&](Tick from, const StageState& state) {
    casts.push_back({from, state.at(from).cast, state.clock()});
  };
  for_each_landing(*this, cues_until, add, add);
  std::vector<const LiveBlend*> blends;
  const Cast* before = &solved_blends;
  for (const TimedCast& timed : casts) list_unsolved(*std::exchange(before, &timed.cast), timed.cast, blends);
  solve_blends(blends);
  return casts;
}

std::vector<Tick> Plan::cue_ticks(Tick until) const {
  std::vector<Tick> ticks;
  const auto add = [&](Tick from, const StageState&) { ticks.push_back(from); };
  const auto skip = [](Tick, const StageState&) {};
  for_each_landing(*this, until, skip, add);
  return ticks;
}

}  // namespace mocapd
