#include "show/reports.hpp"

#include <nlohmann/json.hpp>

namespace mocapd {

OrderedJson report_character(const Character& character, Tick tick) {
  OrderedJson json = {{"name", character.name},
                      {"id", character.id},
                      {"rig", nullptr},
                      {"state", "finished"},
                      {"playhead", 0.0},
                      {"pass", 0},
                      {"duration", 0.0},
                      {"speed", 1.0},
                      {"item", nullptr},
                      {"label", nullptr},
                      {"waiting", false},
                      {"pose", nullptr},
                      {"revision", character.playlist_revision}};
  if (!character.playback) return json;
  constexpr std::array kStates = {"playing", "paused", "finished"};
  const Playback& playback = *character.playback;
  const PlaybackStatus progress = playback.status_at(tick);
  json["rig"] = character.body->rig_name;
  json["state"] = kStates.at(static_cast<std::size_t>(progress.state));
  json["playhead"] = progress.playhead;
  json["pass"] = progress.pass;
  json["duration"] = playback.timeline().duration();
  json["speed"] = playback.speed();
  json["waiting"] = progress.waiting;
  if (progress.item) json["item"] = progress.item->id;
  if (progress.item != nullptr && !progress.item->label.empty()) json["label"] = progress.item->label;
  if (playback.held_pose() != HeldPose::None)
    json["pose"] = kHeldPoseNames.at(static_cast<std::size_t>(playback.held_pose()));
  return json;
}

OrderedJson report_characters(const Cast& cast, Tick tick) {
  OrderedJson characters = OrderedJson::array();
  for (const auto& character : cast) characters.push_back(report_character(*character, tick));
  return characters;
}

OrderedJson report_subscribers(const std::map<SubscriberId, Subscriptions::Member>& members) {
  OrderedJson subscribers = OrderedJson::array();
  for (const auto& [id, member] : members) {
    if (!member.is_subscriber()) continue;
    const Outlet& outlet = *member.outlet;
    subscribers.push_back({{"id", id},
                           {"transport", name_of(outlet.transport())},
                           {"address", outlet.address()},
                           {"format", kFormatNames.at(static_cast<std::size_t>(member.subscription->options.format))},
                           {"characters", member.subscription->characters},
                           {"frames", std::uint64_t{outlet.traffic().frames}},
                           {"dropped_frames", std::uint64_t{outlet.traffic().dropped_frames}}});
  }
  return subscribers;
}

}  // namespace mocapd
