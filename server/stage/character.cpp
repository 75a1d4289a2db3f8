#include "stage/character.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include <fmt/format.h>

#include "program/aims/aim_edits.hpp"
#include "program/layers/layer_edits.hpp"
#include "program/layers/layer_transport.hpp"
#include "program/layers/takeovers.hpp"
#include "steering/walk/walk_maker.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

Skeleton renamed(const Skeleton& original, const std::map<std::string, std::string>& names) {
  Skeleton skeleton = original;
  for (const auto& [old_name, new_name] : names) {
    const std::optional<JointIndex> joint = original.find(old_name);
    if (!joint) {
      throw InputError(Fault::InvalidValue, "the rig has no such joint; " + suggestion(old_name, original.names()),
                       "rename." + old_name);
    }
    skeleton[*joint].name = new_name;
  }
  for (const auto& [old_name, new_name] : names) {
    if (std::ranges::count(skeleton.joints, new_name, &Joint::name) > 1) {
      throw InputError(Fault::InvalidValue, "two joints would be named " + in_quotes(new_name), "rename." + old_name);
    }
  }
  return skeleton;
}

}  // namespace

void Character::take_rig(const std::string& rig_name, const std::shared_ptr<const Rig>& rig) {
  body = std::make_shared<Body>(Body{rig_name, rig, renamed(rig->skeleton, rename)});
}

void Character::take_playback(Playback next, FineTick now) {
  assert(body && body->rig == next.timeline().shown_rig());
  playlist = {next.shared_timeline(), &next.timeline().playlist()};
  if (!program) program = std::make_shared<const Program>(next);
  if (program->wander && !next.steering()) {
    const Walk walk = next.jumps() == program->base.jumps() ? walk_along(*gait, next.walk_start_at(now), GroundPoint(0))
                                                            : standing_at(place->stance());
    next = next.steered(now, {Steering::Kind::Wander, std::make_shared<const Walk>(walk)});
  }
  change_program(now, [&](Program& changed) { changed.base = std::move(next); });
}

void Character::steer(Steering steering, FineTick now) {
  take_playback(playback().steered(now, std::move(steering)), now);
}

Walk Character::standing_at(const Placement& stance) const {
  const Waypoint point{.position = stance.shift(), .yaw = stance.yaw()};
  const auto seed = program->wander ? std::optional(program->wander->dice().roll()) : std::nullopt;
  return make_walk(*gait, {point}, route_to_rest(point), seed);
}

void Character::follow_live_walk(FineTick now) {
  if (!program || !playback().is_steered_live()) return;
  const WalkPair walks = program->live_walks->newest();
  const Seconds seconds = playback().seconds_at(now);
  // What a show opens with has the same steering as its present, but not at that time.
  if (walks.steering != playback().steering()->id || seconds < walks.earlier->start) return;
  const auto next = std::make_shared<Program>(*program);
  next->base = next->base.walking(walks.at(seconds));
  program = next;
}

void Character::change_program(FineTick now, const std::function<void(Program&)>& change) {
  const auto next = std::make_shared<Program>(*program);
  change(*next);
  next->base = next->base.rerouted(now);
  if (next->base.is_steered_live() && !next->live_walks)
    next->live_walks = std::make_shared<LiveWalks>(next->base.rate());
  plan_takeovers(*next, now);

  // Channels are only ever gained, so a subscriber's rig stays valid for as long as it can.
  ChannelGains gains(body->skeleton);
  next->add_channels(gains);
  if (gains.any())
    body = std::make_shared<Body>(Body{body->rig_name, body->rig, gains.skeleton(), body->gained_curves});
  next->body = body;
  program = next;
}

void Character::catch_up(FineTick now) {
  if (layers().empty() && aims().empty()) return;
  change_program(now, [&](Program& changed) {
    catch_up_layers(changed, now);
    catch_up_aims(changed, now);
  });
}

void Character::open(FineTick now) {
  if (layers().empty() && aims().empty()) return;
  change_program(now, [&](Program& changed) {
    changed.base = changed.base.suspended(now, std::nullopt);
    open_layers(changed, now);
    open_aims(changed);
  });
}

void Character::start(const std::shared_ptr<const Timeline>& timeline, TickRate rate, FineTick time) {
  start({timeline, home_for(*timeline), rate, time, !autoplay}, time);
}

void Character::start(Playback playback, FineTick time) {
  if (!layers().empty()) change_program(time, drop_passing_layers);
  if (program && program->wander) {
    playback =
        playback.steered(time, {Steering::Kind::Wander, std::make_shared<const Walk>(standing_at(place->stance()))});
  }
  take_playback(std::move(playback), time);
  open(time);
}

void Character::note_gesture(const std::string& layer) {
  std::erase(gestures, layer);
  if (gestures.size() == kMostGestures) gestures.erase(gestures.begin());
  gestures.push_back(layer);
}

bool Character::has_had_gesture(const std::string& layer) const { return std::ranges::count(gestures, layer) > 0; }

Placement Character::home_for(const Timeline& timeline) const { return timeline.home_for(start_stance()); }

CharacterSettings Character::settings(Playlist with) const {
  CharacterSettings made{
      name,         body ? std::optional(body->rig_name) : std::nullopt, place, autoplay, rename, std::move(with),
      relaxed_hands};
  made.gait = gait_name;
  if (program && program->wander) made.wander = program->wander->settings;
  for (const Layer& layer : layers()) {
    if (!layer.is_passing()) made.layers.push_back(*layer.settings);
  }
  for (const Aim& aim : aims()) {
    if (!aim.is_leaving) made.aims.push_back(aim.settings);
  }
  return made;
}

}  // namespace mocapd
