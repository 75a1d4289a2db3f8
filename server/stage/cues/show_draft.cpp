#include "stage/cues/show_draft.hpp"

#include <algorithm>

#include "program/evaluation.hpp"
#include "program/layers/layer_edits.hpp"
#include "stage/cues/cue_check.hpp"
#include "stage/cues/last_seek.hpp"

namespace mocapd {
namespace {

/// The most by which any character's own count of jumps is lower in `after`.
std::uint32_t jumps_lost(const Cast& before, const Cast& after) {
  std::uint32_t lost = 0;
  for (const CharacterId id : after.differences(before)) {
    const Cast::Pointer old = before.find(id);
    const Cast::Pointer now = after.find(id);
    if (!old || !now || !old->program) continue;
    const std::uint32_t kept = now->program ? now->playback().jumps() : 0;
    lost = std::max(lost, old->playback().jumps() - std::min(old->playback().jumps(), kept));
  }
  return lost;
}

/// See keep_performers. Either may be null.
Cast::Pointer with_performers_of(const Cast::Pointer& shown, const Cast::Pointer& scripted, bool keeps_places,
                                 FineTick time) {
  const auto is_performed = [](const Layer& layer) { return layer.live.has_value(); };
  if (!shown || !scripted || !scripted->program || std::ranges::none_of(shown->layers(), is_performed) ||
      shown->body->rig != scripted->body->rig) {
    return scripted;
  }
  const auto character = std::make_shared<Character>(*scripted);
  character->catch_up(time);
  character->body = with_curves(character->body, shown->body->gained_curves);
  character->change_program(time, [&](Program& program) {
    keep_performers(program, *shown->program, keeps_places && shown->place == scripted->place, time);
  });
  return character;
}

/// With a change to each character that a controller or its crowd moves.
Cast change_live_steered(const Cast& cast, const std::function<void(Character&)>& change) {
  Cast after = cast;
  for (const CharacterId id : cast.ids()) {
    if (!cast[id].program || !cast[id].playback().is_steered_live()) continue;
    const auto character = std::make_shared<Character>(cast[id]);
    change(*character);
    after.put(character);
  }
  return after;
}

/// Whether by that time more has happened to the cast than cues account for.
bool outruns_script(const Cast& cast, FineTick time) {
  return std::ranges::any_of(cast.ids(), [&](CharacterId id) {
    return cast[id].steering() == Steering::Kind::Wander || when_to_catch_up(cast[id]).value_or(kEndOfTime) <= time;
  });
}

bool look_alike(const Character& a, const Character& b, FineTick time) {
  if (!a.program || !b.program || a.program->rig != b.program->rig) return a.program == b.program;
  if (!std::ranges::equal(a.aims(), b.aims(), {}, &Aim::settings, &Aim::settings)) return false;
  std::array figures = {Figure(a.body->skeleton), Figure(b.body->skeleton)};
  evaluate(*a.program, {time}, figures[0]);
  evaluate(*b.program, {time}, figures[1]);
  const auto is_near = [](const auto& one, const auto& other) { return glm::length(one - other) < 1e-5F; };
  return figures[0].origin == figures[1].origin &&
         std::ranges::equal(figures[0].pose.positions, figures[1].pose.positions, is_near) &&
         std::ranges::equal(figures[0].pose.rotations, figures[1].pose.rotations, is_near);
}

}  // namespace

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
  const Cast before = change_live_steered(present(), [&](Character& character) { character.follow_live_walk(time()); });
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

void ShowDraft::rejoin(Seconds seconds) {
  const FineTick target = draft_.context().rate.ticks_in(seconds);
  const FineTick shown = std::max(target, FineTick());
  if (shown < show_.changed_at) {
    set_cue_list(show_.cues->fired_by(shown));
    return jump_to(target, 0);
  }
  const Cast before = present();
  show_.clock.anchor_tick = tick_;
  show_.clock.anchor_time = target;
  show_.clock.jumps += jumps_lost(before, present()) + 1;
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

Cast ShowDraft::scripted_present() {
  update_script();
  const std::vector<TimedCue> standing = show_.cues->standing();
  const CueChain& script = *show_.script;
  const std::size_t count = script.count_until(time());
  // The script's own work is kept, but it will not do if a cue that it expects by now still waits.
  if (count <= standing.size() &&
      std::ranges::equal(std::span(standing).first(count), std::span(script.cues()).first(count))) {
    return script.cast_after(count, draft_.stop_token());
  }
  return CueChain(script, opening_, standing).cast_at(time(), draft_.stop_token());
}

Cast ShowDraft::played_present() {
  show_.crowd.reset();
  const Cast scripted = scripted_present();
  if (!outruns_script(opening_, time()) && !outruns_script(scripted, time())) return scripted;
  const SeekOrder order{opening_, show_.cues->standing(), show_.script->library().get(), time(), show_.seeks};
  const auto [played, crowd] = show_.last_seek->get(order, [&] {
    // The walks that have followed from a steering are not those of this time, so each is begun again.
    const Cast opening = change_live_steered(
        opening_, [](Character& character) { character.take_playback(character.playback().carried({}), 0); });
    return play_until(CueChain(*show_.script, opening, order.cues), draft_.context().rate, time(), draft_.stop_token());
  });
  show_.crowd = crowd;
  return played;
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

void ShowDraft::jump_to(FineTick target, std::size_t takes) {
  const Cast before = present();
  show_.clock.anchor_tick = tick_;
  show_.clock.anchor_time = target;
  set_cue_list(show_.cues->sought(time(), takes));
  Cast after = played_present();
  for (const CharacterId id : after.differences(before)) {
    const Cast::Pointer scripted = after.find(id);
    if (const auto kept = with_performers_of(before.find(id), scripted, false, time()); kept != scripted)
      after.put(kept);
  }
  show_.remaining = std::make_shared<const CueChain>(*show_.script, after, show_.cues->standing(time()));
  show_.changed_at = time();
  show_.clock.jumps += jumps_lost(before, after) + 1;
  show_.improvised = {};
  ++show_.seeks;
  unsettled_.reset();
}

void ShowDraft::settle() {
  if (!unsettled_) return;
  const std::set<CharacterId> edited = *std::exchange(unsettled_, std::nullopt);
  const Cast before = present();
  const Cast scripted = scripted_present();
  Cast after = before;
  bool has_jumped = false;
  for (const CharacterId id : scripted.differences(before)) {
    const Cast::Pointer shown = before.find(id);
    const bool holds_pose = shown && shown->program && shown->playback().held_pose() != HeldPose::None;
    if (show_.improvised.find(id) != nullptr && (holds_pose || !edited.contains(id))) continue;
    if (shown && shown->program && shown->program->wander && !edited.contains(id)) continue;  // No script has its walk.
    const Cast::Pointer character = with_performers_of(shown, scripted.find(id), true, time());
    if (character && shown) has_jumped = has_jumped || !look_alike(*shown, *character, time());
    if (character) after.replace_namesake(character);
    if (!character && after.find(id)) after.remove(id);
    show_.improvised.erase(id);
  }
  show_.go_on_from(after, time());
  show_.clock.jumps += jumps_lost(before, after) + (has_jumped ? 1 : 0);
}

}  // namespace mocapd
