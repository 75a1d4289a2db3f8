// The methods of ShowDraft that bring the characters to where playing would have them.

#include <algorithm>

#include "program/evaluation.hpp"
#include "program/layers/layer_edits.hpp"
#include "stage/cues/last_seek.hpp"
#include "stage/cues/show_draft.hpp"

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

Cast ShowDraft::present_with_live_walks() const {
  return change_live_steered(present(), [&](Character& character) { character.follow_live_walk(time()); });
}

std::shared_ptr<const CueChain> ShowDraft::standing_script() {
  update_script();
  const std::vector<TimedCue> standing = show_.cues->standing();
  const CueChain& script = *show_.script;
  const std::size_t count = script.count_until(time());
  // The script's own work is kept, but it will not do if a cue that it expects by now still waits.
  if (count <= standing.size() &&
      std::ranges::equal(std::span(standing).first(count), std::span(script.cues()).first(count))) {
    return show_.script;
  }
  return std::make_shared<const CueChain>(script, opening_, standing);
}

Cast ShowDraft::played_present(const CueChain& script) {
  show_.crowd.reset();
  if (unscripted_by(script, time(), draft_.stop_token()).empty()) return script.cast_at(time(), draft_.stop_token());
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

void ShowDraft::jump_to(FineTick target, std::size_t takes) {
  const Cast before = present();
  show_.clock.anchor_tick = tick_;
  show_.clock.anchor_time = target;
  set_cue_list(show_.cues->sought(time(), takes));
  Cast after = played_present(*standing_script());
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
  const std::shared_ptr<const CueChain> script = standing_script();
  // A crowd is slow to play through, so it is left as it is unless one of it was edited.
  const std::set<CharacterId> unscripted = unscripted_by(*script, time(), draft_.stop_token());
  const bool replays = std::ranges::any_of(edited, [&](CharacterId id) { return unscripted.contains(id); });
  const Cast before = replays ? present_with_live_walks() : present();
  const Cast scripted = replays ? played_present(*script) : script->cast_at(time(), draft_.stop_token());
  Cast after = before;
  bool has_jumped = false;
  for (const CharacterId id : scripted.differences(before)) {
    const Cast::Pointer shown = before.find(id);
    const bool holds_pose = shown && shown->program && shown->playback().held_pose() != HeldPose::None;
    if (show_.improvised.find(id) != nullptr && (holds_pose || !edited.contains(id))) continue;
    if (!replays && unscripted.contains(id)) continue;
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
