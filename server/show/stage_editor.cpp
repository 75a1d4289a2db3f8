#include "show/stage_editor.hpp"

#include <utility>

#include "store/stage_merge.hpp"
#include "support/error.hpp"
#include "support/log.hpp"

namespace mocapd {

StageEditor::StageEditor(const Stage& stage, StateStore& store, Broadcaster& broadcaster, Events& events)
    : context_(stage.context()),
      store_(store),
      broadcaster_(broadcaster),
      events_(events),
      has_epoch_(stage.config().epoch.has_value()),
      plan_(std::make_shared<Plan>(store.take_opening())),
      library_(stage.library()) {
  commit([](Replan&) {}, Saving::Skipped);
}

std::shared_ptr<const Plan> StageEditor::plan() const {
  const std::scoped_lock lock(mutex_);
  return plan_;
}

std::shared_ptr<const Library> StageEditor::library() const {
  const std::scoped_lock lock(mutex_);
  return library_;
}

void StageEditor::set_library(std::shared_ptr<const Library> library) {
  const std::scoped_lock lock(mutex_);
  library_.swap(library);
}

OrderedJson StageEditor::make(const Change& change) {
  ReservedIds ids;
  const Step step = [&](Replan& replan) { replan.make(change, ids); };
  if (!change.dry_run) return commit(step, change.must_be_saved ? Saving::Required : Saving::IfPossible);
  OrderedJson result = attempt(step, broadcaster_.open_tick()).result();
  result["dry_run"] = true;
  return result;
}

OrderedJson StageEditor::cancel(std::uint64_t id) {
  return commit([&](Replan& replan) { replan.cancel(id); }, Saving::IfPossible);
}

void StageEditor::follow(const Stage& stage) {
  const std::shared_ptr<const Library> old_library = library();
  const std::vector<CharacterSettings> before = store_.stage_file;  // Only this method changes it.
  const Change change{[&](Draft& draft) {
    follow_stage_file(draft, before, stage.characters(), *old_library, has_epoch_);
    return OrderedJson::object();
  }};
  set_library(stage.library());
  try {
    ReservedIds ids;
    commit([&](Replan& replan) { replan.make(change, ids); }, Saving::Skipped);
  } catch (const InputError&) {
    set_library(old_library);
    throw;
  }
  const std::scoped_lock turn(turn_);
  store_.stage_file = stage.characters();
}

void StageEditor::resume_schedule(const std::function<Edit(const std::shared_ptr<const Json>& call)>& edit_for) {
  for (SavedCall& saved : store_.take_schedule(broadcaster_.context())) {
    try {
      const Change change{edit_for(saved.call), saved.tick, saved.call};
      commit([&](Replan& replan) { replan.make_again(change, saved.ids, saved.id); }, Saving::Skipped);
    } catch (const InputError& error) {
      log::error("the scheduled change {} can no longer be made: {}", saved.id, error.what());
      store_.keep_old_state();
    }
  }
}

std::vector<Scene> StageEditor::take_scenes(Tick tick) {
  if (const auto plan = this->plan(); !plan->schedule.empty() && plan->schedule.front().tick <= tick) {
    commit([](Replan&) {}, Saving::Skipped);
  }
  const std::scoped_lock lock(mutex_);
  std::vector<Scene> scenes;
  for (; !unseen_.empty() && unseen_.front().from <= tick; unseen_.pop_front()) scenes.push_back(unseen_.front());
  return scenes;
}

void StageEditor::save() {
  const std::scoped_lock turn(turn_);
  store_.save(*plan(), broadcaster_.open_tick(), broadcaster_.context());
}

Replan StageEditor::attempt(const Step& step, Tick tick) const {
  Replan replan(context_, library(), *plan(), tick);
  step(replan);
  return replan;
}

StageEditor::TrialCommit StageEditor::try_commit(const Step& step, Tick margin) const {
  const Tick started = broadcaster_.open_tick();
  TrialCommit trial{plan(), attempt(step, started + margin)};
  trial.margin = (broadcaster_.open_tick() - started) * 3 / 2;
  return trial;
}

OrderedJson StageEditor::commit(const Step& step, Saving saving) {
  // The first trial compiles, and the second shows how long the rest takes. A change that is slow even then would
  // miss the open tick every time, so it aims ahead, and does that work too before it holds up any other.
  constexpr Tick kQuick = 1;
  TrialCommit trial = try_commit(step, 0);
  if (trial.margin > kQuick) trial = try_commit(step, 0);
  if (trial.margin > kQuick) trial = try_commit(step, trial.margin);
  const Tick margin = trial.margin > kQuick ? trial.margin : 0;

  const std::scoped_lock turn(turn_);
  const Replan first = plan() == trial.plan ? trial.replan : attempt(step, broadcaster_.open_tick() + margin);
  bool is_saved = true;
  save(first.plan(), first.tick(), saving, is_saved);

  // If a scheduled change lands meanwhile, this one comes after it or is refused, and the disk has to say so too.
  const Saving again = saving == Saving::Skipped ? saving : Saving::IfPossible;
  try {
    const Replan published = publish(first, step, margin);
    if (published.landed().size() != first.landed().size()) save(published.plan(), published.tick(), again, is_saved);
    OrderedJson result = published.result();
    if (!is_saved) result["saved"] = false;
    return result;
  } catch (const InputError&) {
    save(*plan(), broadcaster_.open_tick(), again, is_saved);
    throw;
  }
}

void StageEditor::save(const Plan& plan, Tick tick, Saving saving, bool& is_saved) {
  try {
    if (saving != Saving::Skipped) store_.save(plan, tick, broadcaster_.context());
  } catch (const StorageError& error) {
    log::error("the state is not saved: {}", error.what());
    if (saving == Saving::Required) throw;
    is_saved = false;
  }
}

Replan StageEditor::publish(Replan first, const Step& step, Tick margin) {
  Broadcaster::Publication publication(broadcaster_);
  if (try_publish(first, publication)) return first;
  while (true) {
    const Tick started = broadcaster_.open_tick();
    Replan replan = attempt(step, started + margin);
    if (try_publish(replan, publication)) return replan;
    margin = (broadcaster_.open_tick() - started) * 3 / 2;
  }
}

bool StageEditor::try_publish(const Replan& replan, Broadcaster::Publication& publication) {
  publication.route(std::make_shared<const TickPlan>(plan_ticks(replan.plan().scenes())));
  auto plan = std::make_shared<const Plan>(replan.plan());
  while (broadcaster_.open_tick() < replan.tick()) {
    if (!broadcaster_.is_ticking()) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  {
    // Together, so that whoever sees the tick sent finds its scene.
    const std::scoped_lock lock(mutex_);
    if (!publication.try_publish(replan.tick())) return false;
    plan_.swap(plan);
    unseen_.insert(unseen_.end(), replan.landed().begin(), replan.landed().end());
    // Long before its epoch nobody takes them, and only the last will ever show.
    const bool is_early = broadcaster_.clock().now() < -std::chrono::seconds(1);
    while (is_early && unseen_.size() > 1 && unseen_[1].from == unseen_[0].from) unseen_.pop_front();
  }
  for (const auto& [id, reason] : replan.dropped()) {
    log::warning("the scheduled change {} is dropped: {}", id, reason);
    events_.emit(replan.tick(), "schedule.dropped", {{"id", id}, {"error", reason}});
  }
  return true;
}

}  // namespace mocapd
