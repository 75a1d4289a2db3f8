#include "show/tick_follower.hpp"

#include <unordered_map>
#include <utility>

#include "show/reports.hpp"

namespace mocapd {

TickFollower::TickFollower(StageEditor& editor, Broadcaster& broadcaster, Events& events, Recorder& recorder)
    : editor_(editor),
      broadcaster_(broadcaster),
      events_(events),
      recorder_(recorder),
      tick_(broadcaster.stats().last_sent),
      cast_(editor.cast()),
      seen_(cast_->size()) {
  broadcaster.subscriptions()->watch([&events, &broadcaster](SubscriberId id, const Outlet& outlet, bool joined) {
    events.emit(broadcaster.stats().last_sent, joined ? "subscriber.joined" : "subscriber.left",
                {{"id", id}, {"transport", name_of(outlet.transport())}, {"address", outlet.address()}});
  });
}

bool TickFollower::catch_up() {
  const Tick last_sent = broadcaster_.stats().last_sent;
  const std::vector<Scene> scenes = editor_.take_scenes(last_sent);
  const std::scoped_lock lock(mutex_);
  bool has_moved_on = false;
  for (auto scene = scenes.begin(); tick_ < last_sent;) {
    ++tick_;
    for (; scene != scenes.end() && scene->from <= tick_; ++scene) change_scene(scene->cast);
    for (std::size_t index = 0; index < seen_.size(); ++index) {
      has_moved_on = tell_progress(*(*cast_)[index], seen_[index]) || has_moved_on;
    }
    recorder_.record(*cast_, tick_);
  }
  return has_moved_on;
}

OrderedJson TickFollower::subscribe(std::weak_ptr<EventListener> listener) {
  const std::scoped_lock lock(mutex_);
  OrderedJson snapshot = {
      {"seq", 0}, {"tick", std::max<Tick>(tick_, 0)}, {"characters", report_characters(*cast_, tick_)}};
  const auto subscriptions = broadcaster_.subscriptions();
  snapshot["seq"] = events_.listen(std::move(listener));
  snapshot["subscribers"] = report_subscribers(subscriptions->members());
  return snapshot;
}

void TickFollower::change_scene(const std::shared_ptr<const Cast>& cast) {
  std::unordered_map<CharacterId, std::size_t> indices;
  for (const auto& character : *cast) indices.emplace(character->id, indices.size());
  std::vector<Seen> seen(cast->size());
  std::vector<const Character*> before(cast->size());
  for (std::size_t old = 0; old < cast_->size(); ++old) {
    const Character& character = *(*cast_)[old];
    if (const auto kept = indices.find(character.id); kept != indices.end()) {
      seen[kept->second] = seen_[old];
      before[kept->second] = &character;
    } else {
      events_.emit(tick_, "character.removed", {{"character", character.name}, {"id", character.id}});
    }
  }
  for (std::size_t index = 0; index < cast->size(); ++index) {
    const Character& character = *(*cast)[index];
    if (before[index] == nullptr) {
      events_.emit(tick_, "character.created", {{"character", character.name}, {"id", character.id}});
    } else if (before[index] != &character) {
      tell_changes(*before[index], character);
    }
  }
  seen_ = std::move(seen);
  cast_ = cast;
}

void TickFollower::tell_changes(const Character& before, const Character& after) {
  if (before.playlist_revision != after.playlist_revision) {
    events_.emit(tick_, "playlist.changed", {{"character", after.name}, {"revision", after.playlist_revision}});
  }
  if (!before.playback || !after.playback) return;
  const auto transport_of = [&](const Playback& playback) {
    const bool waiting = before.playlist == after.playlist && playback.status_at(tick_).waiting;
    return std::tuple(playback.is_paused(), playback.speed(), playback.jumps(), playback.cues(), waiting);
  };
  if (transport_of(*before.playback) == transport_of(*after.playback)) return;
  OrderedJson report = report_character(after, tick_);
  OrderedJson event = {{"character", after.name}};
  for (const char* key : {"state", "playhead", "speed", "waiting", "pose"}) event[key] = report[key];
  events_.emit(tick_, "transport.changed", event);
}

bool TickFollower::tell_progress(const Character& character, Seen& seen) {
  if (!character.playback) return false;
  const PlaybackStatus progress = character.playback->status_at(tick_);
  if (progress.item == nullptr) return false;
  const Item& item = *progress.item;
  const Seen last = std::exchange(seen, {item.id, progress.pass, character.playback->cues(), progress.finished});
  const bool has_started =
      !progress.finished && (seen.item != last.item || seen.pass != last.pass || seen.cues != last.cues);
  const bool has_ended = seen.finished && !last.finished;
  if (has_started) {
    events_.emit(tick_, "item.started",
                 {{"character", character.name},
                  {"item", item.id},
                  {"label", item.label.empty() ? OrderedJson() : OrderedJson(item.label)},
                  {"clip", item.clip},
                  {"pass", progress.pass}});
  }
  if (has_ended) events_.emit(tick_, "playlist.ended", {{"character", character.name}});
  return has_started || has_ended;
}

}  // namespace mocapd
