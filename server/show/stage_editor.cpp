#include "show/stage_editor.hpp"

#include <algorithm>
#include <thread>

#include "show/crowd_estimate.hpp"
#include "stage/stage_following.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace mocapd {

namespace {

/// A change itself solves the scheduled changes that would have less than this to spare.
constexpr Seconds kLeastSlack = 0.06_s;
/// `solve_schedule` solves the rest, and keeps this far ahead.
constexpr Seconds kUsualSlack = 1_s;
/// `solve_schedule` publishes after about this much work, so that a change in between wastes little.
constexpr Seconds kSolvingAtATime = 0.02_s;

/// A change that takes more ticks than this would miss the open one every time, so it aims ahead.
constexpr Tick kQuickChange = 1;

std::shared_ptr<const StageConfig> without_characters(StageConfig config) {
  config.characters = std::vector<CharacterConfig>();
  return std::make_shared<const StageConfig>(std::move(config));
}

}  // namespace

StageEditor::StageEditor(const Stage& stage, StateStore& store, Broadcaster& broadcaster, Events& events)
    : context_(stage.context()),
      store_(store),
      broadcaster_(broadcaster),
      events_(events),
      has_epoch_(stage.config().epoch.has_value()),
      plan_(std::make_shared<Plan>(store.take_opening())),
      library_(stage.library()),
      stage_file_(without_characters(stage.config())) {
  commit([](PlanDraft&) {}, Saving::Skipped);
}

std::shared_ptr<const Plan> StageEditor::plan() const {
  const std::scoped_lock lock(mutex_);
  return plan_;
}

TimedState StageEditor::state() const {
  const Tick tick = now();
  const std::shared_ptr<const Plan> current = plan();
  const StageState& state = current->state_at(tick);
  return {state.show ? std::max(tick, current->tick) : tick, state};
}

ShownCast StageEditor::shown() const {
  const TimedState current = state();
  return current.state.at(current.from);
}

std::shared_ptr<const StageConfig> StageEditor::stage_file() const {
  const std::scoped_lock lock(mutex_);
  return stage_file_;
}

std::shared_ptr<const Library> StageEditor::library() const {
  const std::scoped_lock lock(mutex_);
  return library_;
}

void StageEditor::set_library(std::shared_ptr<const Library> library) {
  library->budget().set_limit(library->config().memory_bytes());
  context_.compiler.takes().keep_only(*library);
  this->library()->give_way_to(*library);
  const std::scoped_lock lock(mutex_);
  library_.swap(library);
}

Receipt StageEditor::make(const Change& change) {
  ReservedIds ids;
  const Step step = [&](PlanDraft& draft) { draft.make(change, ids); };
  if (change.dry_run) return attempt(step, broadcaster_.open_tick()).receipt();
  return commit(step, change.must_be_saved ? Saving::Required : Saving::IfPossible);
}

Receipt StageEditor::cancel(std::uint64_t id) {
  return commit([&](PlanDraft& draft) { draft.cancel(id); }, Saving::IfPossible);
}

void StageEditor::follow(const Stage& stage, const std::stop_token& stop) {
  const std::shared_ptr<const Library> old_library = library();
  const std::shared_ptr<const StageCharacters> before = store_.stage_file;  // Only this method changes it.
  const std::shared_ptr<const CueSheet> old_cues = store_.stage_file_cues;
  const std::shared_ptr<const CueSheet> cues =
      stage.cues() ? stage.cues() : old_cues;  // A show ends only at a restart.
  const auto edit = [&](StageDraft& draft) {
    draft.edit([&](Draft& cast) { follow_stage_file(cast, *before, *stage.characters(), *old_library, has_epoch_); });
    if (!stage.cues()) return;
    ShowDraft& show = draft.begin_show(stage.config().show->autoplay);
    // Cues that were set live stay unless the file's have been edited. The file's own take its playlists afresh.
    if (*cues == (old_cues ? *old_cues : CueSheet()) && !show.show().cues->is_of(*cues)) return;
    under_path("show", [&] { show.set_cues(*cues, ShowDraft::Check::TimesOnly); });
  };
  set_library(stage.library());
  try {
    ReservedIds ids;
    commit([&](PlanDraft& draft) { draft.make({.edit = edit, .stop = stop}, ids); }, Saving::Skipped);
  } catch (const std::runtime_error&) {
    set_library(old_library);
    throw;
  }
  const std::scoped_lock turn(turn_);
  store_.stage_file = stage.characters();
  store_.stage_file_cues = cues;
  const std::scoped_lock lock(mutex_);
  stage_file_ = without_characters(stage.config());
}

void StageEditor::resume_schedule(const std::function<Edit(const std::shared_ptr<const Json>& call)>& edit_for) {
  for (ScheduledCall& saved : store_.found_schedule()) {
    try {
      const Edit edit = edit_for(saved.call);
      const Change change{edit, Change::Timing{saved.tick, saved.call, edit}};
      commit([&](PlanDraft& draft) { draft.make_again(change, saved.ids, saved.id); }, Saving::Skipped);
    } catch (const InputError& error) {
      log::error("the scheduled change {} can no longer be made: {}", saved.id, error.what());
      store_.keep_old_state();
    }
  }
}

bool StageEditor::solve_schedule() {
  const std::shared_ptr<const Plan> old = plan();
  const Tick open = broadcaster_.open_tick();
  if (!is_behind(*old, context_.rate, open, kUsualSlack)) return false;

  // Solving does not depend on the tick on which it is published, so it only has to catch up with what has landed.
  PlanDraft draft(context_, *old, open);
  draft.solve_ahead(kUsualSlack, kSolvingAtATime);
  const std::scoped_lock turn(turn_);
  if (plan() != old) return true;
  for (Broadcaster::Publication publication(broadcaster_); !try_publish(draft, publication);) {
    draft.advance_to(broadcaster_.open_tick());
  }
  return true;
}

std::vector<TimedState> StageEditor::take_shown_states(Tick tick) {
  if (plan()->count_until(tick) > 0) commit([](PlanDraft&) {}, Saving::Skipped);
  const std::scoped_lock lock(mutex_);
  std::vector<TimedState> shown;
  for (; !unseen_.empty() && unseen_.front().from <= tick; unseen_.pop_front()) shown.push_back(unseen_.front());
  return shown;
}

void StageEditor::between_changes(const std::function<void(const Plan& plan, Tick tick)>& use) {
  const std::scoped_lock turn(turn_);
  const std::shared_ptr<const Plan> current = plan();
  const Tick open = broadcaster_.open_tick();
  use(*current, current->schedule.empty() ? open : std::min(open, current->schedule.front()->tick - 1));
}

PlanDraft StageEditor::sketch(const Step& step, Tick tick) const {
  PlanDraft draft(context_, *plan(), tick);
  draft.use_library(library());
  step(draft);
  return draft;
}

PlanDraft StageEditor::attempt(const Step& step, Tick tick) const {
  PlanDraft draft = sketch(step, tick);
  draft.solve_ahead(kLeastSlack);
  return draft;
}

StageEditor::TrialCommit StageEditor::try_commit(const Step& step, Tick margin) const {
  const Tick started = broadcaster_.open_tick();
  const Clock::Time start_time = broadcaster_.clock().now();
  TrialCommit trial{plan(), sketch(step, started + margin)};
  const bool is_timed = !trial.draft.is_timeless();
  const Seconds sketching = broadcaster_.clock().now() - start_time;
  const bool is_saved = store_.keeps_state() && broadcaster_.is_ticking();
  const std::optional<CrowdEstimate> estimate =
      is_timed && margin == 0 ? CrowdEstimate::of(trial.draft, sketching, is_saved, broadcaster_.clock())
                              : std::nullopt;
  if (estimate) {
    trial.margin = static_cast<Tick>(std::ceil(context_.rate.ticks_in(estimate->time).count()));
    trial.is_margin_known = estimate->is_steady;
    if (trial.margin > kQuickChange) return trial;
  }
  trial.draft.solve_ahead(kLeastSlack);
  if (is_timed) trial.margin = (broadcaster_.open_tick() - started) * 3 / 2;
  return trial;
}

Receipt StageEditor::commit(const Step& step, Saving saving) {
  // The first trial compiles, and the second shows how long the rest takes. A change that is slow even then aims ahead,
  // and does that work too before it holds up any other.
  TrialCommit trial = try_commit(step, 0);
  if (trial.margin > kQuickChange && !trial.is_margin_known) trial = try_commit(step, 0);
  std::optional<TrialCommit> measured;  // It is kept until the end, since freeing a crowd's draft takes a while.
  if (trial.margin > kQuickChange) measured = std::exchange(trial, try_commit(step, trial.margin));
  const Tick margin = trial.margin > kQuickChange ? trial.margin : 0;

  const std::scoped_lock turn(turn_);
  const PlanDraft first =
      plan() == trial.plan ? std::move(trial.draft) : attempt(step, broadcaster_.open_tick() + margin);
  bool is_saved = save(first.plan(), saving);

  // If a scheduled change lands meanwhile, this one comes after it or is refused, and the disk has to say so too.
  const Saving again = saving == Saving::Skipped ? saving : Saving::IfPossible;
  try {
    const PlanDraft published = publish(first, step, margin);
    // A show's clock and cues keep the very time of a change, which another attempt puts on a later tick.
    const bool has_moved = published.landed().size() != first.landed().size() ||
                           !have_same_show(published.plan().present, first.plan().present);
    if (has_moved) is_saved = save(published.plan(), again);
    Receipt receipt = published.receipt();
    receipt.is_saved = is_saved;
    return receipt;
  } catch (const std::runtime_error&) {
    save(*plan(), again);
    throw;
  }
}

bool StageEditor::save(const Plan& plan, Saving saving) {
  if (saving == Saving::Skipped) return true;
  try {
    store_.save(plan, plan.tick, {}, true);
    return store_.keeps_state();
  } catch (const StorageError& error) {
    log::error("the state is not saved: {}", error.what());
    if (saving == Saving::Required) throw;
    return false;
  }
}

PlanDraft StageEditor::publish(PlanDraft first, const Step& step, Tick margin) {
  Broadcaster::Publication publication(broadcaster_);
  do {
    if (try_publish(first, publication)) return first;
  } while (first.postpone_to(broadcaster_.open_tick()));
  while (true) {
    const Tick started = broadcaster_.open_tick();
    PlanDraft draft = attempt(step, started + margin);
    if (try_publish(draft, publication)) return draft;
    margin = (broadcaster_.open_tick() - started) * 3 / 2;
  }
}

bool StageEditor::try_publish(const PlanDraft& draft, Broadcaster::Publication& publication) {
  auto plan = std::make_shared<const Plan>(draft.plan());
  const Tick tick = plan->tick;
  publication.prepare(std::make_shared<const TickPlan>(tick_plan_of(*plan)), rosters_.roster_of(*plan));
  while (broadcaster_.open_tick() < tick) {
    if (!broadcaster_.is_ticking()) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  {
    // Together, so that whoever sees the tick sent finds its cast.
    const std::scoped_lock lock(mutex_);
    if (!publication.try_publish(tick)) return false;
    plan_.swap(plan);
    unseen_.insert(unseen_.end(), draft.landed().begin(), draft.landed().end());

    // Long before its epoch nobody takes them, and only the last will ever show.
    const bool is_early = broadcaster_.clock().now() < -std::chrono::seconds(1);
    while (is_early && unseen_.size() > 1 && unseen_[1].from == unseen_[0].from) unseen_.pop_front();
  }

  if (plan->count_until(tick - 1) > plan->solved && broadcaster_.is_ticking()) {
    const ScheduledChange& late = *plan->schedule[plan->solved];
    log::warning("the scheduled change {} is shown {} late, since the server had no time for it", late.id,
                 counted(static_cast<std::size_t>(tick - late.tick), "tick"));
  }
  for (const DroppedChange& dropped : draft.receipt().dropped) {
    log::warning("the scheduled change {} is dropped: {}", dropped.id, dropped.reason);
    events_.emit(tick, dropped);
  }
  return true;
}

}  // namespace mocapd
