#include "show/tick_follower.hpp"

#include <algorithm>
#include <tuple>

namespace mocapd {

TickFollower::TickFollower(StageEditor& editor, Broadcaster& broadcaster, Events& events, Recorder& recorder)
    : editor_(editor),
      broadcaster_(broadcaster),
      events_(events),
      recorder_(recorder),
      tick_(broadcaster.stats().last_sent),
      cast_(editor.cast()) {
  follow_members_of(cast_);
  broadcaster.subscriptions()->watch([&events, &broadcaster](SubscriberId id, const Outlet& outlet, bool joined) {
    events.emit(broadcaster.stats().last_sent,
                event::SubscriberChanged{joined, id, outlet.transport(), outlet.address()});
  });
}

std::set<CharacterId> TickFollower::catch_up() {
  const Tick last_sent = broadcaster_.stats().last_sent;
  const std::vector<TimedCast> casts = editor_.take_shown_casts(last_sent);

  const std::scoped_lock lock(mutex_);
  std::set<CharacterId> moved_on;
  for (auto next = casts.begin(); tick_ < last_sent;) {
    ++tick_;
    for (; next != casts.end() && next->from <= tick_; ++next) change_cast(next->cast);
    for (Followed& followed : followed_) {
      if (tell_progress(followed)) moved_on.insert(followed.character->id);
    }
    recorder_.record(cast_, tick_);
  }
  return moved_on;
}

ShowSnapshot TickFollower::subscribe(std::weak_ptr<EventListener> listener) {
  const std::scoped_lock lock(mutex_);
  ShowSnapshot snapshot{.tick = std::max<Tick>(tick_, 0), .characters = status_of(cast_, tick_)};
  const auto subscriptions = broadcaster_.subscriptions();
  snapshot.last_event = events_.listen(std::move(listener));
  snapshot.subscribers = status_of(subscriptions->members());
  return snapshot;
}

void TickFollower::change_cast(const Cast& cast) {
  std::vector<CharacterId> changed = cast.differences(cast_);
  const auto sort_by_place = [&] {
    std::ranges::sort(changed, {}, [&](CharacterId id) { return indices_.contains(id) ? indices_[id] : 0; });
  };

  sort_by_place();
  for (const CharacterId id : changed) {
    if (!cast.find(id)) events_.emit(tick_, event::CharacterRemoved{cast_[id].name, id});
  }
  std::erase_if(changed, [&](CharacterId id) { return !cast.find(id); });
  if (cast.membership() != cast_.membership()) follow_members_of(cast);

  sort_by_place();
  for (const CharacterId id : changed) {
    followed_[indices_[id]].character = &cast[id];
    if (cast_.find(id)) {
      tell_changes(cast_[id], cast[id]);
    } else {
      events_.emit(tick_, event::CharacterCreated{cast[id].name, id});
    }
  }
  cast_ = cast;
}

void TickFollower::follow_members_of(const Cast& cast) {
  std::vector<Followed> followed;
  std::unordered_map<CharacterId, std::size_t> indices;
  for (const CharacterId id : cast.ids()) {
    indices[id] = followed.size();
    followed.push_back({&cast[id], indices_.contains(id) ? followed_[indices_[id]].seen : Seen()});
  }
  followed_ = std::move(followed);
  indices_ = std::move(indices);
}

void TickFollower::tell_changes(const Character& before, const Character& after) {
  if (before.playlist_revision != after.playlist_revision) {
    events_.emit(tick_, event::PlaylistChanged{after.name, after.playlist_revision});
  }
  if (!before.program || !after.program) return;
  const auto transport_of = [&](const Playback& playback) {
    const bool waiting = before.playlist == after.playlist && playback.status_at(tick_).waiting;
    return std::tuple(playback.is_paused(), playback.speed(), playback.jumps(), playback.cues(), waiting);
  };
  if (transport_of(before.playback()) != transport_of(after.playback())) {
    events_.emit(tick_, event::TransportChanged{status_of(after, tick_)});
  }
}

bool TickFollower::tell_progress(Followed& followed) {
  const Character& character = *followed.character;
  if (!character.program) return false;
  const PlaybackStatus status = character.playback().status_at(tick_);
  if (status.item == nullptr) return false;

  const Item& item = *status.item;
  const Seen seen{item.id, status.pass, character.playback().cues(), status.finished};
  const Seen last = std::exchange(followed.seen, seen);
  const bool has_started =
      !seen.finished && (seen.item != last.item || seen.pass != last.pass || seen.cues != last.cues);
  const bool has_ended = seen.finished && !last.finished;
  if (has_started) events_.emit(tick_, event::ItemStarted{character.name, item.id, item.label, item.clip, seen.pass});
  if (has_ended) events_.emit(tick_, event::PlaylistEnded{character.name});
  return has_started || has_ended;
}

}  // namespace mocapd
