#include "show/status.hpp"

#include "stage/facing.hpp"

namespace mocapd {

CharacterStatus status_of(const Character& character, const ProgramTime& time) {
  CharacterStatus status{character.name, character.id, character.playlist_revision};
  status.place = character.place;
  status.gait = character.gait_name;
  if (!character.program) return status;

  const Playback& playback = character.playback();
  const PlaybackStatus now = status_of(*character.program, time);
  status.rig = character.body->rig_name;
  status.state = now.state;
  status.playhead = now.playhead;
  status.pass = now.pass;
  status.duration = playback.timeline_at(time.time).duration();
  status.speed = playback.speed();
  status.waiting = now.waiting;
  status.pose = playback.held_pose();
  status.cut_in = playback.timed_interlude_at(time.time);
  status.stands = place_at(character, time.time);
  status.steering = character.steering();
  status.wander = character.program->wander;
  for (const Layer& layer : character.layers()) {
    if (layer.is_listed(time.time, playback.rate())) status.layers.push_back(layer.settings);
  }
  for (const Aim& aim : character.aims()) {
    if (!aim.is_leaving) status.aims.push_back(aim.settings);
  }
  if (now.item != nullptr) {
    status.item = now.item->id;
    status.label = now.item->label;
  }
  return status;
}

std::vector<CharacterStatus> status_of(const ShownCast& shown) {
  const auto& [cast, now] = shown;
  std::vector<CharacterStatus> all;
  all.reserve(cast.size());
  for (const CharacterId id : cast.ids()) all.push_back(status_of(cast[id], now));
  return all;
}

std::vector<SubscriberStatus> status_of(const std::map<SubscriberId, Subscriptions::Member>& members) {
  std::vector<SubscriberStatus> all;
  for (const auto& [id, member] : members) {
    if (!member.is_subscriber()) continue;
    const Outlet& outlet = *member.outlet;
    all.push_back({id, outlet.transport(), outlet.address(), member.subscription, outlet.traffic().frames,
                   outlet.traffic().dropped_frames, member.vicinity});
  }
  return all;
}

}  // namespace mocapd
