#include "stage/cues/cue_chain.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>

namespace mocapd {

CueChain::CueChain(CompileContext& context, std::shared_ptr<const Library> library, Cast start,
                   std::vector<TimedCue> cues, Depth depth)
    : context_(context),
      library_(std::move(library)),
      depth_(depth),
      start_(std::move(start)),
      cues_(std::move(cues)),
      earlier_steps_(cues_.size()),
      steps_(cues_.size()) {
  assert(std::ranges::is_sorted(cues_, {}, &TimedCue::time));
}

CueChain::CueChain(const CueChain& earlier, Cast start, std::vector<TimedCue> cues)
    : CueChain(earlier.context_, earlier.library_, std::move(start), std::move(cues), earlier.depth_) {
  std::unordered_map<const Cue*, std::shared_ptr<const Step>> known;
  for (std::size_t index = 0, solved = earlier.solved_; index < earlier.cues_.size(); ++index) {
    known[earlier.cues_[index].cue.get()] = index < solved ? earlier.steps_[index] : earlier.earlier_steps_[index];
  }
  for (std::size_t index = 0; index < cues_.size(); ++index) {
    std::shared_ptr<const Step>& step = known[cues_[index].cue.get()];
    if (step && step->timed == cues_[index] && !step->error) earlier_steps_[index] = std::move(step);
  }
}

std::size_t CueChain::count_until(FineTick time) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(cues_, time, {}, &TimedCue::time) - cues_.begin());
}

const Cast& CueChain::cast_after(std::size_t count, const std::stop_token& stop) const {
  assert(count <= cues_.size());
  while (solved_ < count) {
    const std::scoped_lock lock(mutex_);  // For one cue at a time, since another thread may want an earlier one.
    if (solved_ < count) solve_next(stop);
  }
  return count == 0 ? start_ : steps_[count - 1]->after;
}

bool CueChain::solve_ahead(const std::stop_token& stop) const {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || solved_ == cues_.size()) return false;
  solve_next(stop);
  return true;
}

void CueChain::solve_next(const std::stop_token& stop) const {
  const std::size_t index = solved_;
  steps_[index] = solve(index, cast_after(index), stop);
  changes_ += steps_[index]->cache->blends;
  compiled_items_ += steps_[index]->cache->items;
  ++solved_;
}

const std::optional<InputError>& CueChain::error_of(std::size_t index, const std::stop_token& stop) const {
  cast_after(index + 1, stop);
  return steps_[index]->error;
}

std::vector<CueChain::Failure> CueChain::failures(const std::stop_token& stop) const {
  std::vector<Failure> all;
  for (std::size_t index = 0; index < cues_.size(); ++index) {
    if (const std::optional<InputError>& error = error_of(index, stop)) all.push_back({*cues_[index].cue, *error});
  }
  return all;
}

std::shared_ptr<const CueChain::Step> CueChain::carried_over(const std::shared_ptr<const Step>& earlier,
                                                             const Cast& before) {
  const std::vector<CharacterId> differing = before.differences(earlier->before);
  if (differing.empty()) return earlier;
  const auto is_left_alone = [&](CharacterId id) {
    const Cast::Pointer then = earlier->before.find(id);
    const Cast::Pointer now = before.find(id);
    // A cue that removes a character has those who aim at it let go.
    const bool may_let_go = now && !now->aims().empty() && earlier->before.membership() != earlier->after.membership();
    return then && now && then == earlier->after.find(id) && !then->program == !now->program && !may_let_go;
  };
  if (earlier->cache->reads_others || !std::ranges::all_of(differing, is_left_alone)) return nullptr;
  const auto step = std::make_shared<Step>(Step{earlier->timed, before, earlier->after, earlier->cache});
  for (const CharacterId id : differing) step->after.put(before.find(id));
  return step;
}

std::shared_ptr<const CueChain::Step> CueChain::solve(std::size_t index, const Cast& before,
                                                      const std::stop_token& stop) const {
  const std::shared_ptr<const Step>& earlier = earlier_steps_[index];
  if (auto step = earlier ? carried_over(earlier, before) : nullptr) return step;

  const std::size_t most_changes = std::max(kMostChanges, kMostChangesACharacter * before.size());
  const DraftOptions options{
      .is_outline = depth_ == Depth::Outline,
      .earlier = earlier && have_same_players(earlier->before, before) ? earlier->cache.get() : nullptr,
      .most_items = kMostCompiledItems - std::min(compiled_items_, kMostCompiledItems),
      .most_blends = most_changes - std::min(changes_, most_changes),
      .stop = stop};
  const TimedCue& timed = cues_[index];
  try {
    auto [after, cache] = timed.cue->run(context_, *library_, before, timed.time, options);
    if (options.earlier != nullptr) {  // What was reused still counts towards the limits.
      cache.blends = options.earlier->blends;
      cache.items = std::max(cache.items, options.earlier->items);
    }
    return std::make_shared<Step>(Step{timed, before, after, std::make_shared<DraftCache>(std::move(cache))});
  } catch (const InputError& error) {
    return std::make_shared<Step>(Step{timed, before, before, std::make_shared<DraftCache>(), error});
  }
}

}  // namespace mocapd
