#include "stage/wandering.hpp"

#include <utility>

#include "program/layers/takeovers.hpp"

namespace mocapd {
namespace {

// How far ahead a character's way is known, and how long before that is looked at again.
constexpr Beat kForesight = 80;
constexpr Beat kBetweenLooks = 10;
/// The same for one that a controller or a performer moves.
constexpr Beat kLiveForesight = 12;

}  // namespace

void Wandering::follow(const Cast& cast, Beat now) {
  for (const CharacterId id : cast.differences(std::exchange(cast_, cast))) {
    const Cast::Pointer character = cast.find(id);
    obstacles_.erase(id);
    if (!character || character->steering() != Steering::Kind::Wander) {
      crowd_.leave(id);
      steerings_.erase(id);
      if (character && character->program) obstacles_[id];
      continue;
    }
    const Program& program = *character->program;
    const Steering& steering = *program.base.steering();
    if (std::exchange(steerings_[id], steering.id) == steering.id) {
      crowd_.set_clock(id, clock_of(program.base, now), now);
    } else {
      crowd_.join(id, character->gait, program.wander, *steering.walk, clock_of(program.base, now), now);
    }
  }
}

Crowd::Clock Wandering::clock_of(const Playback& playback, Beat now) const {
  const double speed = playback.is_paused() || playback.is_suspended() ? 0 : playback.speed();
  const Seconds later = time_of_beat(now + Crowd::kLead);  // The playback may have begun since the beat.
  return {playback.seconds_at(rate_.ticks_in(later)) - speed * later, speed};
}

void Wandering::foresee(const Character& character, Beat now, Obstacle& obstacle) const {
  const bool is_live = character.program->base.is_steered_live() || character.playback().is_suspended();
  if (obstacle.track && !is_live && now >= obstacle.foreseen_on && now < obstacle.foreseen_on + kBetweenLooks) return;
  Character latest = character;
  latest.follow_live_walk(rate_.ticks_in(time_of_beat(now + Crowd::kLead)));
  std::vector<GroundPoint> points;
  for (Beat beat = now; beat <= now + (character.playback().is_steered_live() ? kLiveForesight : kForesight); ++beat) {
    const Program& program = *latest.program;
    points.push_back(stance_beneath(program, program.layers.size(), rate_.ticks_in(time_of_beat(beat))).shift());
  }
  obstacle = {GroundTrack(now, std::move(points)), now};
}

std::vector<std::pair<CharacterId, Errand>> Wandering::decide(Beat now, std::span<const GroundPoint> targets,
                                                              const std::function<bool(CharacterId)>& is_held) {
  if (crowd_.empty()) return {};
  std::vector<GroundTrack> still;
  still.reserve(targets.size());
  std::vector<const GroundTrack*> tracks;
  for (const GroundPoint& target : targets) tracks.push_back(&still.emplace_back(now, std::vector{target}));
  for (auto& [id, obstacle] : obstacles_) {
    foresee(cast_[id], now, obstacle);
    tracks.push_back(&*obstacle.track);
  }
  return crowd_.decide(now, tracks, is_held);
}

std::optional<FineTick> when_to_catch_up(const Character& character) {
  if (!character.program || !character.playback().is_suspended()) return std::nullopt;
  const Playback& playback = character.playback();
  if (!playback.steering() && !playback.timeline().has_marks()) return std::nullopt;
  return playback.suspension()->until;
}

}  // namespace mocapd
