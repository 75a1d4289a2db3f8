#include "stage/cues/show_draft.hpp"

#include <algorithm>

#include "stage/cues/cue_check.hpp"

namespace mocapd {

ShowDraft::ShowDraft(Draft& draft, const StageState& state, Tick tick)
    : draft_(draft), tick_(tick), opening_(state.cast), show_(state.show.value()) {}

EditReach ShowDraft::edit(const CastEdit& change) {
  const Cast before = present();
  auto [opening, now] = draft_.try_on_both(change, opening_, before, time());
  if (opening) {
    const std::vector<CharacterId> edited = opening->differences(opening_);
    if (!show_.clock.is_running && !edited.empty()) {
      if (!unsettled_) unsettled_.emplace();
      unsettled_->insert(edited.begin(), edited.end());
    }
    opening_ = *opening;
  }
  if (now && !now->differences(before).empty()) {
    note_improvised(before, *now);
    // The opening accounts for any other removal, so only these have to be kept.
    for (const CharacterId id : opening ? std::vector<CharacterId>() : now->differences(before)) {
      if (!now->find(id)) note_improvised(id, before[id].name, nullptr);
    }
    show_.go_on_from(*now, time());
  }
  if (opening && now) return EditReach::Both;
  return opening ? EditReach::Opening : EditReach::Present;
}

void ShowDraft::improvise(const CastEdit& change) {
  settle();
  const Cast before = present();
  const Cast after = draft_.run_on(change, before, time());
  note_improvised(before, after);
  show_.go_on_from(after, time());
}

void ShowDraft::play() {
  if (show_.clock.is_running) return;
  settle();
  clock_for_manual_change().is_running = true;
}

void ShowDraft::pause() { clock_for_manual_change().is_running = false; }

void ShowDraft::stop() {
  pause();
  set_cue_list((*show_.cues).reset());
  jump_to(0, 0);
}

void ShowDraft::seek(Seconds seconds) {
  clock_for_manual_change();
  jump_to(draft_.context().rate.ticks_in(seconds), show_.cues->entries().size());
}

void ShowDraft::go_to(const std::string& name) {
  clock_for_manual_change();
  const std::size_t index = under_path("cue", [&] { return show_.cues->index_of(name); });
  const std::vector<FineTick>& times = show_.cues->expected_times();
  FineTick target = FineTick::of(std::max(times[index].count() - 1, 0.0));
  if (show_.cues->entries()[index].cue->time()) return jump_to(target, times.size());

  // The cue before it has landed and this one waits, even if the two have one time.
  if (index > 0 && times[index - 1] <= times[index]) target = std::max(target, times[index - 1]);
  set_cue_list(show_.cues->waiting_from(index));
  jump_to(target, index);
}

void ShowDraft::step(Tick ticks) {
  pause();
  settle();
  const FineTick target = FineTick::of(std::max(time().count() + static_cast<double>(ticks), 0.0));
  if (ticks < 0) return jump_to(target, 0);
  show_.clock.anchor_time = target;
  if (ticks > 1) ++show_.clock.jumps;
}

void ShowDraft::set_speed(double speed) { clock_for_manual_change().speed = speed; }

const Cue& ShowDraft::go() {
  const std::optional<std::size_t> next = show_.cues->next_waiting();
  if (!next) throw InputError(Fault::NotFound, "no cue is waiting");
  settle();
  const Cast before = present_with_live_walks();
  const std::shared_ptr<const Cue> cue = show_.cues->entries()[*next].cue;
  set_cue_list(show_.cues->fired(time(), ++show_.gos));

  std::vector<TimedCue> cues = show_.cues->standing(time());
  cues.insert(cues.begin(), {time(), cue});
  show_.remaining = std::make_shared<const CueChain>(*show_.remaining, before, std::move(cues));
  show_.changed_at = time();
  // A restart plays the cues of one time before what was improvised at it, so that has to have this cue in it.
  const Cast after = present();
  for (const CharacterId id : after.differences(before)) {
    if (const auto* noted = show_.improvised.find(id)) note_improvised(id, (*noted)->name, after.find(id));
  }
  return *cue;
}

void ShowDraft::set_cues(const CueSheet& sheet, Check check) {
  std::vector<InputError> errors;
  CueList cues = show_.cues->replaced(sheet, draft_.context(), errors);
  if (check == Check::Whole) {
    std::ranges::move(check_cues(cues, sheet, draft_.context(), show_.script->library(), opening_, draft_.stop_token()),
                      std::back_inserter(errors));
  }
  throw_if_any(errors);

  const auto landed_in = [&](const CueList& list) {
    std::vector<TimedCue> landed = list.standing();
    std::erase_if(landed, [&](const TimedCue& timed) { return timed.time > time(); });
    return landed;
  };
  const bool changes_past = landed_in(cues) != landed_in(*show_.cues);
  const Cast shown = present();
  set_cue_list(std::move(cues));
  show_.go_on_from(shown, time());
  if (!changes_past) return;
  if (show_.clock.is_running) return note_improvised({}, shown);  // The cues no longer account for any of them.
  unsettled_.emplace(shown.ids().begin(), shown.ids().end());
}

void ShowDraft::set_following(bool follows_timecode) {
  show_.follows_timecode = follows_timecode;
  if (!follows_timecode && show_.clock.is_chasing) {
    show_.clock = show_.clock.anchored_at(tick_);
    show_.clock.is_chasing = false;
    show_.clock.speed = 1;
  }
}

void ShowDraft::chase(double speed) {
  show_.clock = show_.clock.anchored_at(tick_);
  show_.clock.is_running = show_.clock.is_chasing = speed > 0;
  show_.clock.speed = speed > 0 ? speed : 1;
}

void ShowDraft::locate(Seconds seconds) {
  const FineTick target = draft_.context().rate.ticks_in(seconds);
  std::size_t takes = 0;
  for (std::size_t index = 0; index < show_.cues->entries().size(); ++index) {
    const FineTick expected = show_.cues->expected_times()[index];
    if (show_.cues->entries()[index].waits() && expected > time() && expected <= target) takes = index + 1;
  }
  jump_to(target, takes);
}

void ShowDraft::use_library(const std::shared_ptr<const Library>& library) {
  if (library == show_.script->library()) return;
  CompileContext& context = draft_.context();
  show_.remaining = std::make_shared<const CueChain>(context, library, present(), show_.cues->standing(time()));
  show_.changed_at = time();
  show_.script = std::make_shared<const CueChain>(context, library, opening_, show_.cues->script());
}

StageState ShowDraft::finish() {
  settle();
  update_script();
  return {opening_, show_};
}

void ShowDraft::update_script() {
  std::vector<TimedCue> cues = show_.cues->script();
  if (cues == show_.script->cues() && opening_.differences(show_.script->start()).empty()) return;
  show_.script = std::make_shared<const CueChain>(*show_.script, opening_, std::move(cues));
}

ShowClock& ShowDraft::clock_for_manual_change() {
  if (show_.clock.is_chasing) {
    throw InputError(Fault::Conflict, "timecode is running the show; to take over, call show.set with chase false");
  }
  show_.clock.anchor_time = time();
  show_.clock.anchor_tick = tick_;
  return show_.clock;
}

void ShowDraft::note_improvised(const Cast& before, const Cast& after) {
  for (const CharacterId id : after.differences(before)) {
    if (const Cast::Pointer character = after.find(id)) {
      note_improvised(id, character->name, character);
    } else {
      show_.improvised.erase(id);
    }
  }
}

void ShowDraft::note_improvised(CharacterId id, const std::string& name, Cast::Pointer character) {
  show_.improvised.set(id, std::make_shared<const Improvisation>(Improvisation{time(), name, std::move(character)}));
}

}  // namespace mocapd
