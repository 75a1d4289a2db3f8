// The methods of Draft that give characters gaits, steer them and have them wander.

#include <utility>

#include "stage/draft.hpp"
#include "stage/facing.hpp"
#include "steering/walk/walk_maker.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

Steering steering_by(Steering::Kind kind, Walk walk) { return {kind, std::make_shared<const Walk>(std::move(walk))}; }

}  // namespace

const Gait& require_gait(const Character& character) {
  if (character.gait) return *character.gait;
  throw InputError(Fault::NotConfigured, in_quotes(character.name) + R"( has no "gait" to walk with)", "character");
}

Seconds Draft::steer_to(CharacterId id, Mark mark) {
  const Gait& gait = require_gait(cast_[id]);
  const auto face = [&](FineTick time) {
    if (!mark.character.empty()) find_faced(mark, cast_, cast_[id].name, time);
  };
  note_reading_others(!mark.character.empty());
  face(time_);
  solves_blend();  // An outline has to meet the same refusals, so it plans the walk too.
  alter(id, [&](Character& character) {
    const WalkStart start = character.playback().walk_start_at(time_);
    face(time_.later_by(context_.rate.ticks_in(route_to(gait, start.waypoint, mark).duration())));
    character.steer(steering_by(Steering::Kind::To, gait.walk_to(start, mark)), time_);
    count_walk(*character.playback().steering()->walk);
  });
  return cast_[id].playback().steering()->walk->arrival;
}

void Draft::steer_along(CharacterId id, const GroundPoint& velocity) {
  const Gait& gait = require_gait(cast_[id]);
  alter(id, [&](Character& character) {
    character.steer(
        steering_by(Steering::Kind::Move, walk_along(gait, character.playback().walk_start_at(time_), velocity)),
        time_);
  });
}

void Draft::release(CharacterId id) {
  change_playback(id, [](const Playback& playback, FineTick time) {
    const bool is_directed = playback.steering() && playback.steering()->kind != Steering::Kind::Wander;
    return is_directed ? playback.skipped(time) : playback;
  });
}

void Draft::resume_steering(CharacterId id, const SteeringPoint& point) {
  const Gait& gait = require_gait(cast_[id]);
  if (point.kind == Steering::Kind::Wander && !cast_[id].program->wander) return;
  const WalkStart start{{.position = point.stance.shift(), .yaw = point.stance.yaw()}};
  alter(id, [&](Character& character) {
    const Walk walk = point.mark.to ? gait.walk_to(start, point.mark) : character.standing_at(point.stance);
    character.steer(steering_by(point.kind, walk), time_);
  });
}

void Draft::set_wander(CharacterId id, const std::optional<WanderSettings>& settings) {
  if (settings) require_gait(cast_[id]);
  solves_blend();
  alter(id, [&](Character& character) {
    const Place now = place_at(character, time_);
    if (settings && !character.place) character.place = now;
    give_wander(character, settings ? make_wander(character, *settings) : nullptr);
    if (settings && character.steering() != Steering::Kind::Wander)
      character.take_playback(character.playback().skipped(time_), time_);
  });
}

std::shared_ptr<const Gait> Draft::find_gait(const Character& character) const {
  if (character.gait_name.empty()) return nullptr;
  return under_path("gait", [&] {
    return context_.compiler.gaits().named(character.gait_name,
                                           {library_, character.body->rig, character.idle_fingers(), options_.stop});
  });
}

std::shared_ptr<const Wander> Draft::make_wander(const Character& character, const WanderSettings& settings) {
  check_pace(require_gait(character), settings.pace);
  const auto wander = std::make_shared<Wander>(Wander{settings, character.name});
  for (std::size_t index = 0; index < settings.idles.size(); ++index) {
    under_index("idles", index, [&] {
      wander->idles.push_back(
          context_.compiler.gaits().idle(compile_alone(character, {.items = {settings.idles[index]}})));
    });
  }
  return wander;
}

void Draft::give_wander(Character& character, std::shared_ptr<const Wander> wander) {
  character.change_program(time_, [&](Program& program) { program.wander = std::move(wander); });
  if (is_opening_) return character.start(character.playback().shared_timeline(), context_.rate, 0);
  // Taking the playback has it wander afresh, if it is to.
  const Playback& playback = character.playback();
  character.take_playback(character.steering() == Steering::Kind::Wander ? playback.skipped(time_) : playback, time_);
}

void Draft::refresh_gait(CharacterId id) {
  if (cast_[id].gait) set_gait(id, cast_[id].gait_name);
}

void Draft::set_gait(CharacterId id, const std::string& name) {
  const Character& old = cast_[id];
  Character walker = old;
  walker.gait_name = name;
  walker.gait = find_gait(walker);
  const std::shared_ptr<const Wander> wander =
      old.program->wander ? make_wander(walker, old.program->wander->settings) : nullptr;
  // The same captures give the very same gait and idles.
  const bool has_same_idles = !wander || wander->idles == old.program->wander->idles;
  if (name == old.gait_name && walker.gait == old.gait && has_same_idles) return;
  alter(id, [&](Character& character) {
    character.gait_name = walker.gait_name;
    character.gait = walker.gait;
    if (wander) give_wander(character, wander);
    if (character.playback().timeline().has_marks())
      give_playlist(character, *character.playlist, Start::FromSameMoment);
  });
}

std::shared_ptr<const Timeline> Draft::compile_facing(const Character& character, Playlist playlist, Start start) {
  std::vector<std::size_t> facing;
  for (std::size_t index = 0; index < playlist.items.size(); ++index) {
    const Mark& mark = playlist.items[index].mark;
    const bool keeps_point = mark.faced && (start == Start::FromSameMoment || !character.program);
    if (!mark.character.empty() && !keeps_point) facing.push_back(index);
  }
  if (facing.empty()) return compile(character, std::move(playlist));

  note_reading_others(true);
  const auto face = [&](std::size_t index, FineTick time) {
    under_index("items", index, [&] { find_faced(playlist.items[index].mark, cast_, character.name, time); });
  };
  for (const std::size_t index : facing) face(index, time_);
  // When it arrives is known only once it has been planned.
  const std::shared_ptr<const Timeline> first = compile(character, playlist);
  const bool plays_on = start == Start::FromSameMoment && !is_opening_;
  const Seconds played = plays_on ? character.playback().status_at(time_).playhead : 0_s;
  for (const std::size_t index : facing) {
    face(index,
         std::max(time_, end_of_item(*first, index, time_.later_by(context_.rate.ticks_in(-played)), context_.rate)));
  }
  return compile(character, std::move(playlist));
}

}  // namespace mocapd
