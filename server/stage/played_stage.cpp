#include "stage/played_stage.hpp"

#include <utility>

#include "stage/replayed_walks.hpp"
#include "support/cancellation.hpp"

namespace mocapd {
namespace {

std::size_t count_wanderers(const Cast& cast) {
  const auto wanders = [&](CharacterId id) { return cast[id].steering() == Steering::Kind::Wander; };
  return static_cast<std::size_t>(std::ranges::count_if(cast.ids(), wanders));
}

class StagePlayer {
 public:
  /// Wanderers stand until `first_beat`. See ReplayedWalks for `most_at_once`.
  StagePlayer(const Cast& cast, const CueChain* script, TickRate rate, std::stop_token stop, Beat first_beat = 0,
              std::size_t most_at_once = SIZE_MAX)
      : script_(script),
        rate_(rate),
        stop_(std::move(stop)),
        walks_(played_, most_at_once),
        wandering_(rate),
        beat_(first_beat) {
    show(0, cast);
  }

  std::pair<Cast, std::shared_ptr<const CrowdAtSeek>> hand_over(FineTick time) {
    const Cast now = cast_as_of(time);
    const auto crowd = std::make_shared<CrowdAtSeek>(CrowdAtSeek{wandering_, beat_});
    for (const CharacterId id : now.ids()) {
      if (now[id].steering() != Steering::Kind::Wander) continue;
      const Steering& steering = *now[id].playback().steering();
      crowd->walks[id] = {steering.id, steering.walk, walks_.shared_walk_at(steering, kForever)};
    }
    return {now, crowd};
  }

  std::shared_ptr<const PlayedStage> play(FineTick end) {
    while (true) {
      throw_if_cancelled(stop_);
      const FineTick cue = script_ && cues_ < script_->cues().size() ? script_->cues()[cues_].time : kEndOfTime;
      const FineTick beat = wandering_.has_wanderers() ? rate_.ticks_in(time_of_beat(beat_)) : kEndOfTime;
      const FineTick next = std::min({cue, beat, catch_up_});
      if (next > end) return played_;
      if (next == cue) {
        land_cue();
      } else if (next == catch_up_) {
        catch_up();
      } else {
        decide();
      }
    }
  }

 private:
  const Cast& cast() const { return played_->steps.back().cast; }

  void show(FineTick time, const Cast& next) {
    played_->steps.push_back({time, next});
    beat_ = std::max(beat_, static_cast<Beat>(std::ceil(rate_.seconds_in(time) / kBeat - 1e-6)));
    wandering_.follow(cast(), beat_);
    catch_up_ = kEndOfTime;
    for (const CharacterId id : cast().ids()) {
      const std::optional<FineTick> when = when_to_catch_up(cast()[id]);
      if (when && *when > time) catch_up_ = std::min(catch_up_, *when);
    }
  }

  /// With each wanderer on the walk that it has reached, and with those that a layer has handed back caught up.
  Cast cast_as_of(FineTick time) {
    Cast now = cast();
    for (const CharacterId id : cast().ids()) {
      const bool is_due = when_to_catch_up(now[id]).value_or(kEndOfTime) <= time;
      const bool has_moved = now[id].program && now[id].playback().is_steered_live();
      if (!is_due && !has_moved) continue;
      const auto character = std::make_shared<Character>(now[id]);
      if (has_moved) {
        character->change_program(time, [&](Program& program) {
          program.base =
              program.base.walking(walks_.shared_walk_at(*program.base.steering(), program.base.seconds_at(time)));
        });
      }
      if (is_due) character->catch_up(time);
      now.put(character);
      is_scripted_ = false;
    }
    return now;
  }

  void land_cue() {
    const TimedCue& timed = script_->cues()[cues_++];
    const Cast before = cast_as_of(timed.time);
    show(timed.time,
         is_scripted_ ? script_->cast_after(cues_, stop_) : CueChain(*script_, before, {timed}).cast_after(1, stop_));
  }

  void catch_up() { show(catch_up_, cast_as_of(catch_up_)); }

  void decide() {
    for (auto& [id, errand] : wandering_.decide(beat_++)) {
      const Program& program = *cast()[id].program;
      const PlayedStage::Errands none{cast()[id].gait, program.wander, program.base.steering()->walk};
      played_->wandered.try_emplace(program.base.steering()->id, none)
          .first->second.errands.push_back(std::move(errand));
    }
  }

  const CueChain* script_;
  TickRate rate_;
  std::stop_token stop_;
  std::shared_ptr<PlayedStage> played_ = std::make_shared<PlayedStage>();
  ReplayedWalks walks_;
  Wandering wandering_;

  std::size_t cues_ = 0;  ///< That have landed.
  Beat beat_;             ///< The next.
  FineTick catch_up_ = kEndOfTime;
  bool is_scripted_ = true;  ///< So far the cast is the script's own.
};

}  // namespace

std::shared_ptr<const PlayedStage> play_stage(const Cast& cast, const CueChain* script, TickRate rate, Seconds length,
                                              const std::stop_token& stop) {
  return StagePlayer(cast, script, rate, stop).play(rate.ticks_in(length));
}

std::set<CharacterId> unscripted_by(const CueChain& script, FineTick time, const std::stop_token& stop) {
  std::set<CharacterId> ids;
  Cast before;
  for (std::size_t count = 0; count <= script.count_until(time); ++count) {
    const Cast& cast = script.cast_after(count, stop);
    for (const CharacterId id : cast.differences(std::exchange(before, cast))) {
      const Cast::Pointer character = cast.find(id);
      if (!character || !character->program) continue;
      if (character->program->wander || when_to_catch_up(*character).value_or(kEndOfTime) <= time) ids.insert(id);
    }
  }
  return ids;
}

std::pair<Cast, std::shared_ptr<const CrowdAtSeek>> play_until(const CueChain& script, TickRate rate, FineTick time,
                                                               const std::stop_token& stop) {
  constexpr std::size_t kMostWalksMade = 300;
  const std::size_t figures =
      std::max({count_wanderers(script.start()), count_wanderers(script.cast_at(time, stop)), std::size_t{1}});
  const Seconds unplayed = rate.seconds_in(time) - kMostSoughtWandering / static_cast<double>(figures);
  StagePlayer player(script.start(), &script, rate, stop, static_cast<Beat>(std::max(unplayed / kBeat, 0.0)),
                     std::max<std::size_t>(kMostWalksMade / figures, 2));
  player.play(time);
  return player.hand_over(time);
}

}  // namespace mocapd
