#include "control/reports.hpp"

#include "config/character_json.hpp"
#include "config/layer_json.hpp"
#include "config/playlist_json.hpp"
#include "config/steering_json.hpp"

namespace mocapd {

namespace {

template <class Value>
OrderedJson or_null(const std::optional<Value>& value) {
  return value ? OrderedJson(*value) : OrderedJson();
}

OrderedJson or_null(const std::string& text) { return text.empty() ? OrderedJson() : OrderedJson(text); }

OrderedJson name_of_steering(std::optional<Steering::Kind> steering) {
  return steering ? OrderedJson(kSteeringNames.at(static_cast<std::size_t>(*steering))) : OrderedJson();
}

OrderedJson report_cut_in(const std::optional<InterludePoint>& point) {
  if (!point) return {};
  OrderedJson json = item_fields().write(point->item);
  json["played"] = point->seconds.count();
  return json;
}

OrderedJson with_any_error(OrderedJson json, const std::string& error) {
  if (!error.empty()) json["error"] = error;
  return json;
}

OrderedJson fields_of(const event::CharacterCreated& what) {
  return {{"type", "character.created"}, {"character", what.character}, {"id", what.id}};
}

OrderedJson fields_of(const event::CharacterRemoved& what) {
  return {{"type", "character.removed"}, {"character", what.character}, {"id", what.id}};
}

OrderedJson fields_of(const event::PlaylistChanged& what) {
  return {{"type", "playlist.changed"}, {"character", what.character}, {"revision", what.revision}};
}

OrderedJson fields_of(const event::TransportChanged& what) {
  const OrderedJson status = report(what.status);
  OrderedJson json = {{"type", "transport.changed"}, {"character", what.status.name}};
  for (const char* key : {"state", "playhead", "speed", "waiting", "pose"}) json[key] = status[key];
  return json;
}

OrderedJson fields_of(const event::LayersChanged& what) {
  const OrderedJson status = report(what.status);
  return {{"type", "layers.changed"},
          {"character", what.status.name},
          {"layers", status["layers"]},
          {"aims", status["aims"]}};
}

OrderedJson fields_of(const event::InputChanged& what) {
  return {{"type", "input.changed"}, {"input", what.input}, {"state", what.is_live ? "live" : "lost"}};
}

OrderedJson fields_of(const event::SteeringChanged& what) {
  return {{"type", "steering.changed"}, {"character", what.character}, {"steering", name_of_steering(what.steering)}};
}

OrderedJson fields_of(const event::ItemStarted& what) {
  return {{"type", "item.started"},       {"character", what.character}, {"item", what.item},
          {"label", or_null(what.label)}, {"clip", what.clip},           {"pass", what.pass}};
}

OrderedJson fields_of(const event::PlaylistEnded& what) {
  return {{"type", "playlist.ended"}, {"character", what.character}};
}

OrderedJson fields_of(const event::SubscriberChanged& what) {
  return {{"type", what.has_joined ? "subscriber.joined" : "subscriber.left"},
          {"id", what.id},
          {"transport", name_of(what.transport)},
          {"address", what.address}};
}

OrderedJson fields_of(const event::RecordFinished& what) {
  return with_any_error(
      {{"type", "record.finished"}, {"character", what.character}, {"name", what.name}, {"frames", what.frames}},
      what.error);
}

OrderedJson fields_of(const event::CueFired& what) {
  return with_any_error({{"type", "cue.fired"}, {"cue", what.cue}, {"time", what.time.count()}}, what.error);
}

OrderedJson fields_of(const event::ShowChanged& what) {
  return {{"type", "show.changed"},
          {"state", name_of_state(what.is_running)},
          {"time", what.time.count()},
          {"speed", what.speed}};
}

OrderedJson fields_of(const ClipChange& what) {
  return with_any_error({{"type", "clip.changed"},
                         {"clip", what.clip},
                         {"change", kClipChangeNames.at(static_cast<std::size_t>(what.kind))}},
                        what.error);
}

OrderedJson fields_of(const DroppedChange& what) {
  return {{"type", "schedule.dropped"}, {"id", what.id}, {"error", what.reason}};
}

}  // namespace

OrderedJson report(const CharacterStatus& status) {
  constexpr std::array kStates = {"playing", "paused", "finished"};
  const std::string pose(status.pose == HeldPose::None ? "" : kHeldPoseNames.at(static_cast<std::size_t>(status.pose)));
  OrderedJson layers = OrderedJson::array();
  OrderedJson aims = OrderedJson::array();
  for (const auto& layer : status.layers) layers.push_back(to_json(*layer));
  for (const AimSettings& aim : status.aims) aims.push_back(aim_fields().write(aim));
  const auto now = [&](double Place::*part) {
    return status.stands ? OrderedJson(std::round(*status.stands.*part * 1e4) / 1e4 + 0.0) : OrderedJson();
  };
  return {{"name", status.name},
          {"id", status.id},
          {"rig", or_null(status.rig)},
          {"state", kStates.at(static_cast<std::size_t>(status.state))},
          {"playhead", status.playhead.count()},
          {"pass", status.pass},
          {"duration", status.duration.count()},
          {"speed", status.speed},
          {"item", or_null(status.item)},
          {"label", or_null(status.label)},
          {"waiting", status.waiting},
          {"pose", or_null(pose)},
          {"cut_in", report_cut_in(status.cut_in)},
          {"revision", status.revision},
          {"layers", std::move(layers)},
          {"aims", std::move(aims)},
          {"place", status.place ? place_fields().write(*status.place) : OrderedJson()},
          {"x", now(&Place::x)},
          {"z", now(&Place::z)},
          {"yaw", now(&Place::yaw)},
          {"gait", or_null(status.gait)},
          {"steering", name_of_steering(status.steering)},
          {"wander", status.wander ? wander_fields().write(status.wander->settings) : OrderedJson()}};
}

OrderedJson report(const SubscriberStatus& status) {
  OrderedJson json = {{"id", status.id},
                      {"transport", name_of(status.transport)},
                      {"address", status.address},
                      {"format", kFormatNames.at(static_cast<std::size_t>(status.subscription->options.format))},
                      {"characters", status.subscription->characters},
                      {"frames", status.frames},
                      {"dropped_frames", status.dropped_frames}};
  if (status.vicinity) {
    const auto& [point, radius] = *status.vicinity;
    json["vicinity"] = {{"x", point.x}, {"y", point.y}, {"z", point.z}, {"radius", radius}};
  }
  return json;
}

OrderedJson report(const ShowSnapshot& snapshot) {
  return {{"seq", snapshot.last_event},
          {"tick", snapshot.tick},
          {"characters", report(snapshot.characters)},
          {"subscribers", report(snapshot.subscribers)}};
}

OrderedJson report(const Event& event) {
  OrderedJson json = {{"seq", event.number}, {"tick", event.tick}};
  json.update(std::visit([](const auto& what) { return fields_of(what); }, event.what));
  return json;
}

void add_outcome(const Receipt& receipt, OrderedJson& result) {
  if (receipt.late_ticks > 0) result["late_ticks"] = receipt.late_ticks;
  for (const DroppedChange& change : receipt.dropped) result["dropped"].push_back(change.id);
  if (!receipt.is_saved) result["saved"] = false;
}

OrderedJson report(const UploadResult& upload) {
  return {{"name", upload.name},         {"file", upload.file},   {"bytes", upload.bytes},
          {"replaced", upload.replaced}, {"clips", upload.clips}, {"warnings", upload.warnings}};
}

}  // namespace mocapd
