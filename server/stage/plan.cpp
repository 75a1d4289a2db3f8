#include "stage/plan.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "support/error.hpp"

namespace mocapd {

const std::shared_ptr<const Cast>& Plan::cast_at(Tick tick) const {
  const auto later = std::ranges::upper_bound(schedule, tick, {}, &Scheduled::tick);
  return later == schedule.begin() ? present : std::prev(later)->after;
}

std::vector<Scene> Plan::scenes() const {
  std::vector<Scene> all = {{0, present}};
  for (const Scheduled& change : schedule) all.push_back({change.tick, change.after});
  return all;
}

Replan::Replan(CompileContext& context, std::shared_ptr<const Library> library, Plan plan, Tick tick)
    : context_(context), library_(std::move(library)), plan_(std::move(plan)), tick_(tick) {
  plan_.present = plan_.cast_at(tick);
  std::erase_if(plan_.schedule, [&](const Scheduled& change) {
    if (change.tick <= tick) landed_.push_back({change.tick, change.after});
    return change.tick <= tick;
  });
}

void Replan::make(const Change& change, ReservedIds& ids) {
  if (change.at_tick > tick_) return schedule(change, ids);
  Draft draft(context_, *library_, *plan_.present, tick_, ids);
  if (change.call) draft.limit_items(Plan::kMostCompiledItems);
  result_ = {{"tick", tick_}};
  result_.update(change.edit(draft));
  if (change.at_tick && *change.at_tick < tick_) result_["late_ticks"] = tick_ - *change.at_tick;
  cache_ = draft.cache();
  plan_.present = std::make_shared<Cast>(draft.cast());
  landed_.push_back({tick_, plan_.present});
  run_again_from(0);
}

void Replan::make_again(const Change& change, ReservedIds& ids, std::uint64_t id) {
  const std::uint64_t next_id = std::exchange(plan_.next_id, id);
  make(change, ids);
  plan_.next_id = next_id;
}

void Replan::schedule(const Change& change, ReservedIds& ids) {
  std::vector<Scheduled>& schedule = plan_.schedule;
  if (schedule.size() == Plan::kMostScheduled) {
    throw InputError(Fault::Limit, fmt::format("{} changes are scheduled, which is the limit", schedule.size()),
                     "at_tick");
  }
  const auto later = std::ranges::upper_bound(schedule, *change.at_tick, {}, &Scheduled::tick);
  const auto index = static_cast<std::size_t>(later - schedule.begin());
  schedule.insert(later, {{plan_.next_id, *change.at_tick, change.call, ids}, change.edit});
  result_ = {{"tick", *change.at_tick}};
  if (!change.dry_run) result_["scheduled"] = plan_.next_id++;
  result_.update(run(index));
  ids = schedule[index].ids;
  run_again_from(index + 1);
}

void Replan::cancel(std::uint64_t id) {
  const auto found = std::ranges::find(plan_.schedule, id, &Scheduled::id);
  if (found == plan_.schedule.end()) {
    throw InputError(Fault::NotFound, fmt::format("no change {} is waiting; it may have landed", id), "id");
  }
  const auto next = plan_.schedule.erase(found);
  run_again_from(static_cast<std::size_t>(next - plan_.schedule.begin()));
}

std::size_t Replan::items_to_spare(std::size_t before_index) const {
  std::size_t spare = Plan::kMostCompiledItems;
  for (const Scheduled& change : std::span(plan_.schedule).first(before_index)) spare -= change.cache->items;
  return spare;
}

OrderedJson Replan::run(std::size_t index) {
  Scheduled& change = plan_.schedule[index];
  const std::shared_ptr<const Cast> before = index == 0 ? plan_.present : plan_.schedule[index - 1].after;
  Draft draft(context_, *library_, *before, change.tick, change.ids);
  draft.limit_items(items_to_spare(index));
  const auto is_same_part = [](const auto& a, const auto& b) { return a->id == b->id && !a->playback == !b->playback; };
  if (change.library == library_ && std::ranges::equal(*before, *change.before, is_same_part))
    draft.recall(*change.cache);

  OrderedJson result = change.edit(draft);
  change.before = before;
  change.library = library_;
  change.cache = std::make_shared<DraftCache>(draft.cache());
  change.after = std::make_shared<Cast>(draft.cast());
  return result;
}

void Replan::run_again_from(std::size_t index) {
  while (index < plan_.schedule.size()) {
    try {
      run(index);
      ++index;
    } catch (const InputError& error) {
      dropped_.push_back({plan_.schedule[index].id, error.what()});
      plan_.schedule.erase(plan_.schedule.begin() + static_cast<std::ptrdiff_t>(index));
    }
  }
}

OrderedJson Replan::result() const {
  OrderedJson result = result_;
  for (const Dropped& change : dropped_) result["dropped"].push_back(change.id);
  return result;
}

}  // namespace mocapd
