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
    const std::size_t index = solved_;
    if (index >= count) break;
    steps_[index] = solve(index, cast_after(index), stop);
    changes_ += steps_[index]->outcome.cache.blends;
    compiled_items_ += steps_[index]->outcome.cache.items;
    ++solved_;
  }
  return count == 0 ? start_ : steps_[count - 1]->outcome.cast;
}

const std::optional<InputError>& CueChain::error_of(std::size_t index, const std::stop_token& stop) const {
  cast_after(index + 1, stop);
  return steps_[index]->error;
}

std::shared_ptr<const CueChain::Step> CueChain::solve(std::size_t index, const Cast& before,
                                                      const std::stop_token& stop) const {
  const std::shared_ptr<const Step>& earlier = earlier_steps_[index];
  DraftOptions options{.is_outline = depth_ == Depth::Outline,
                       .most_items = kMostCompiledItems - std::min(compiled_items_, kMostCompiledItems),
                       .most_blends = kMostChanges - std::min(changes_, kMostChanges),
                       .stop = stop};
  if (earlier && have_same_players(earlier->before, before)) {
    if (before.differences(earlier->before).empty()) return earlier;
    options.earlier = &earlier->outcome.cache;
  }
  const auto step = std::make_shared<Step>(Step{cues_[index], before, {before}});
  try {
    step->outcome = step->timed.cue->run(context_, *library_, before, step->timed.time, options);
  } catch (const InputError& error) {
    step->error = error;
  }
  if (options.earlier != nullptr && !step->error) {  // What was reused still counts towards the limits.
    step->outcome.cache.blends = options.earlier->blends;
    step->outcome.cache.items = std::max(step->outcome.cache.items, options.earlier->items);
  }
  return step;
}

}  // namespace mocapd
