#include "stage/plan_draft.hpp"

#include <algorithm>
#include <cassert>

#include <fmt/format.h>

#include "support/error.hpp"

namespace mocapd {

namespace {

/// About twice what it takes on a slow machine. It is not measured, so that tests need no clock.
constexpr Seconds kTimeForABlend = 0.0005_s;

Seconds work_of(const ScheduledChange& change) {
  return kTimeForABlend * static_cast<double>(change.outline_cache->blends);
}

/// Whether a change can be refused after the one state only if it is after the other. The transport has no say in that.
bool have_same_outline(const StageState& before, const StageState& after) {
  const auto is_set_alike = [](const Character& a, const Character& b) {
    if (a.playlist != b.playlist || a.playlist_revision != b.playlist_revision) return false;
    const std::array settings = {a.settings({}), b.settings({})};
    return settings[0].layers == settings[1].layers && settings[0].aims == settings[1].aims &&
           a.gestures == b.gestures && settings[0].wander == settings[1].wander;
  };
  return have_same_show(before, after) && differ_only_so(before.cast, after.cast, is_set_alike);
}

/// How many of the plan's changes have to be solved on the tick `now`.
std::size_t count_due(const Plan& plan, TickRate rate, Tick now, Seconds slack) {
  std::size_t due = plan.solved;
  Seconds work{};
  for (std::size_t index = plan.solved; index < plan.schedule.size(); ++index) {
    work += work_of(*plan.schedule[index]);
    if (rate.seconds_in(plan.schedule[index]->tick - now) < work + slack) due = index + 1;
  }
  return due;
}

/// The last tick whose cues have to be solved on the tick `now`.
Tick last_due_cue(TickRate rate, Tick now, Seconds slack) {
  return now + static_cast<Tick>(std::ceil(rate.ticks_in(std::clamp(slack, 0.25_s, 10_s)).count()));
}

}  // namespace

PlanDraft::PlanDraft(CompileContext& context, Plan plan, Tick tick) : context_(context), plan_(std::move(plan)) {
  advance_to(tick);
}

void PlanDraft::advance_to(Tick tick) {
  receipt_.tick = tick;
  while (plan_.solved < plan_.count_until(tick)) solve_next();

  const std::size_t count = plan_.count_until(tick);
  for (const auto& change : std::span(plan_.schedule).first(count)) {
    landed_.push_back({change->tick, change->solution->after});
  }
  plan_.present = plan_.state_at(tick);
  plan_.tick = tick;
  plan_.schedule.erase(plan_.schedule.begin(), plan_.schedule.begin() + static_cast<std::ptrdiff_t>(count));
  plan_.solved -= count;
}

bool PlanDraft::postpone_to(Tick tick) {
  if (!is_timeless_ || plan_.count_until(tick) > 0) return false;
  plan_.tick = receipt_.tick = landed_.back().from = tick;
  return true;
}

void PlanDraft::make(const Change& change, ReservedIds& ids) {
  if (change.timing && change.timing->at_tick > plan_.tick) return schedule(change, ids);

  DraftOptions options{.is_live = true, .stop = change.stop};
  if (change.is_limited) options.most_items = Plan::kMostCompiledItems;
  StageDraft draft(context_, plan_.library, plan_.present, plan_.tick, ids, options);
  change.edit(draft);
  const StageState before = std::exchange(plan_.present, draft.finish());
  cache_ = draft.take_cache();
  const auto stands = [](const StageState& state) { return state.show && !state.show->clock.is_running; };
  is_timeless_ = !change.timing && stands(before) && stands(plan_.present);
  if (change.timing) receipt_.late_ticks = plan_.tick - change.timing->at_tick;

  landed_.push_back({plan_.tick, plan_.present});
  plan_.solved = 0;
  if (!plan_.schedule.empty() && !have_same_outline(before, plan_.present)) outline_from(0);
}

void PlanDraft::make_again(const Change& change, ReservedIds& ids, std::uint64_t id) {
  const std::uint64_t next_id = std::exchange(plan_.next_id, id);
  make(change, ids);
  plan_.next_id = std::max(next_id, id + 1);
}

void PlanDraft::schedule(const Change& change, ReservedIds& ids) {
  auto& schedule = plan_.schedule;
  if (schedule.size() == Plan::kMostScheduled) {
    throw InputError(Fault::Limit, fmt::format("{} changes are scheduled, which is the limit", schedule.size()),
                     "at_tick");
  }
  const auto& [tick, call, edit] = *change.timing;
  const std::size_t index = plan_.count_until(tick);
  schedule.insert(schedule.begin() + static_cast<std::ptrdiff_t>(index),
                  std::make_shared<const ScheduledChange>(ScheduledChange{{plan_.next_id, tick, call, ids}, edit}));
  plan_.solved = std::min(plan_.solved, index);
  outline(index, change.edit, change.stop);
  ids = schedule[index]->ids;
  receipt_.tick = tick;
  if (!change.dry_run) receipt_.scheduled = plan_.next_id++;

  const StageState& before = index == 0 ? plan_.present : schedule[index - 1]->outline;
  const bool matters_later =
      schedule[index]->outline_cache->items > 0 || !have_same_outline(before, schedule[index]->outline);
  if (matters_later) outline_from(index + 1);
}

void PlanDraft::cancel(std::uint64_t id) {
  const auto found = std::ranges::find_if(plan_.schedule, [&](const auto& change) { return change->id == id; });
  if (found == plan_.schedule.end()) {
    throw InputError(Fault::NotFound, fmt::format("no change {} is waiting; it may have landed", id), "id");
  }
  const auto index = static_cast<std::size_t>(found - plan_.schedule.begin());
  plan_.schedule.erase(found);
  plan_.solved = std::min(plan_.solved, index);
  outline_from(index);
}

void PlanDraft::use_library(std::shared_ptr<const Library> library) {
  if (library == plan_.library) return;
  plan_.library = std::move(library);
  plan_.solved = 0;
  if (plan_.present.show) {  // Its cues have to use the library too.
    ReservedIds none;
    plan_.present = StageDraft(context_, plan_.library, plan_.present, plan_.tick, none).finish();
    landed_.push_back({plan_.tick, plan_.present});
  }
  for (auto& change : plan_.schedule) {
    const auto unsolved = std::make_shared<ScheduledChange>(*change);
    unsolved->solution.reset();
    change = unsolved;
  }
  outline_from(0);
}

void PlanDraft::outline(std::size_t index, const Edit& edit, const std::stop_token& stop) {
  DraftOptions options{.is_outline = true, .most_items = Plan::kMostCompiledItems, .stop = stop};
  for (const auto& earlier : std::span(plan_.schedule).first(index)) {
    options.most_items -= earlier->outline_cache->items;
  }

  const auto change = std::make_shared<ScheduledChange>(*plan_.schedule[index]);
  const StageState& before = index == 0 ? plan_.present : plan_.schedule[index - 1]->outline;
  StageDraft draft(context_, plan_.library, before, change->tick, change->ids, options);
  edit(draft);
  change->outline = draft.finish();
  change->outline_cache = std::make_shared<const DraftCache>(draft.take_cache());
  plan_.schedule[index] = change;
}

void PlanDraft::outline_from(std::size_t index) {
  while (index < plan_.schedule.size()) {
    try {
      outline(index, plan_.schedule[index]->edit, {});
      ++index;
    } catch (const InputError& error) {
      drop(index, error.what());
    }
  }
}

void PlanDraft::solve_ahead(Seconds slack, Seconds most_work) {
  const std::size_t due = count_due(plan_, context_.get().rate, plan_.tick, slack);
  for (Seconds work{}; plan_.solved < std::min(due, plan_.schedule.size()) && work < most_work; solve_next()) {
    work += work_of(*plan_.schedule[plan_.solved]);
  }
  plan_.cues_until = last_due_cue(context_.get().rate, plan_.tick, slack);
  plan_.solved_blends = plan_.solved_casts().front().cast;
}

void PlanDraft::solve_next() {
  const std::size_t index = plan_.solved;
  const auto change = std::make_shared<ScheduledChange>(*plan_.schedule[index]);
  const StageState before = index == 0 ? plan_.present : plan_.schedule[index - 1]->solution->after;
  DraftOptions options;
  // In a show, the change may since have come to fall on another time.
  if (!before.show && change->solution && have_same_players(change->solution->before, before.cast)) {
    options.earlier = &change->solution->cache;
  }

  StageDraft draft(context_, plan_.library, before, change->tick, change->ids, options);
  StageState after;
  try {
    change->edit(draft);
    after = draft.finish();
  } catch (const InputError& error) {
    // An outline meets every refusal but two. Timecode may have moved a cue past the change, and a walk may be too long
    // from where the figure turns out to be.
    assert(before.show || error.fault() == Fault::Limit);
    drop(index, error.what());
    return outline_from(index);
  }
  change->solution = std::make_shared<const ScheduledChange::Solution>(
      ScheduledChange::Solution{before.cast, after, draft.take_cache()});
  plan_.schedule[plan_.solved++] = change;
}

void PlanDraft::drop(std::size_t index, const std::string& reason) {
  assert(index >= plan_.solved);
  receipt_.dropped.push_back({plan_.schedule[index]->id, reason});
  plan_.schedule.erase(plan_.schedule.begin() + static_cast<std::ptrdiff_t>(index));
}

bool is_behind(const Plan& plan, TickRate rate, Tick now, Seconds slack) {
  // A cue that has landed counts too, since a character that it removed has to be taken off the roster.
  const auto is_news = [&](Tick tick) { return tick <= now || tick > plan.cues_until; };
  return count_due(plan, rate, now, slack) > plan.solved ||
         std::ranges::any_of(plan.cue_ticks(last_due_cue(rate, now, slack)), is_news);
}

}  // namespace mocapd
