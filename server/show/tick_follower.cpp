#include "show/tick_follower.hpp"

#include <algorithm>
#include <tuple>

#include "support/log.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

std::size_t count_layers(const Character& character, FineTick time) {
  const auto is_listed = [&](const Layer& layer) { return layer.is_listed(time, character.playback().rate()); };
  return static_cast<std::size_t>(std::ranges::count_if(character.layers(), is_listed));
}

}  // namespace

TickFollower::TickFollower(StageEditor& editor, Broadcaster& broadcaster, Events& events, Recorder& recorder)
    : editor_(editor),
      broadcaster_(broadcaster),
      events_(events),
      recorder_(recorder),
      tick_(broadcaster.stats().last_sent),
      state_(editor.plan()->present),
      cast_(state_.at(tick_).cast),
      now_(tick_, state_.clock()),
      cues_(state_.show, tick_ + 1) {
  follow_members_of(cast_);
  broadcaster.subscriptions()->watch([&events, &broadcaster](SubscriberId id, const Outlet& outlet, bool joined) {
    events.emit(broadcaster.stats().last_sent,
                event::SubscriberChanged{joined, id, outlet.transport(), outlet.address()});
  });
}

std::set<CharacterId> TickFollower::catch_up(bool are_wanted) {
  const Tick last_sent = broadcaster_.stats().last_sent;
  const std::vector<TimedState> states = editor_.take_shown_states(last_sent);

  const std::scoped_lock lock(mutex_);
  std::set<CharacterId> moved_on;
  are_wanted = are_wanted || events_.has_listeners();
  for (std::span<const TimedState> rest = states; tick_ < last_sent;) {
    ++tick_;
    follow_tick(rest);
    if (are_wanted) tell_progress(moved_on);
    has_looked_ = are_wanted;
    const std::optional<TapePosition> tapes = broadcaster_.tapes().follow(tick_);
    recorder_.record({cast_, now_}, tick_, tapes);
    if (tick_ == last_sent) vicinities_.look({cast_, now_}, tick_, tapes);
  }
  return moved_on;
}

ShowSnapshot TickFollower::subscribe(std::weak_ptr<EventListener> listener) {
  const std::scoped_lock lock(mutex_);
  if (std::set<CharacterId> unwanted; !std::exchange(has_looked_, true)) tell_progress(unwanted);  // To nobody.
  ShowSnapshot snapshot{.tick = std::max<Tick>(tick_, 0), .characters = status_of({cast_, now_})};
  const auto subscriptions = broadcaster_.subscriptions();
  snapshot.last_event = events_.listen(std::move(listener));
  snapshot.subscribers = status_of(subscriptions->members());
  return snapshot;
}

void TickFollower::follow_tick(std::span<const TimedState>& states) {
  const std::optional<ShowState> before = state_.show;
  for (; !states.empty() && states.front().from <= tick_; states = states.subspan(1)) {
    state_ = states.front().state;
    now_ = {tick_, state_.clock()};
    if (!state_.show) change_cast(state_.cast, true);
  }
  now_ = {tick_, state_.clock()};
  if (!state_.show) return;

  const bool has_clock_moved = tell_show_changes(before);
  tell_cues(before);
  change_cast(state_.at(tick_).cast, !has_clock_moved);
  for (const Followed& followed : has_clock_moved ? std::span(followed_) : std::span<Followed>()) {
    if (followed.character->program) events_.emit(tick_, event::TransportChanged{status_of(*followed.character, now_)});
  }
}

bool TickFollower::tell_show_changes(const std::optional<ShowState>& before) {
  const ShowState& show = *state_.show;
  const ShowClock& clock = show.clock;
  const bool has_moved = !before || before->seeks != show.seeks || before->clock.jumps != clock.jumps ||
                         before->clock.is_running != clock.is_running ||
                         (!clock.is_running && before->clock.anchor_time != clock.anchor_time);
  if (has_moved || (!clock.is_chasing && before->clock.speed != clock.speed) ||
      !before->cues->has_same_cues(*show.cues)) {
    events_.emit(tick_,
                 event::ShowChanged{broadcaster_.context().rate.seconds_in(now_.time), clock.is_running, clock.speed});
  }
  return has_moved;
}

void TickFollower::tell_cues(const std::optional<ShowState>& before) {
  for (const auto& [time, cue] : cues_.landed_on(tick_, *state_.show)) {
    // A change on this tick has started the chain again from after the cue.
    const bool is_ahead = std::ranges::count(state_.show->remaining->cues(), cue, &TimedCue::cue) > 0;
    const ShowState& show = is_ahead || !before ? *state_.show : *before;
    show.remaining->cast_at(time);
    const std::optional<std::string> error = show.known_error_of(*cue);
    if (error) log::error("the cue {} changed nothing: {}", in_quotes(cue->name()), *error);
    events_.emit(tick_, event::CueFired{cue->name(), broadcaster_.context().rate.seconds_in(time), error.value_or("")});
  }
}

void TickFollower::change_cast(const Cast& cast, bool tells_transport) {
  std::vector<CharacterId> changed = cast.differences(cast_);
  if (changed.empty() && cast.membership() == cast_.membership()) return;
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
    quiet_until_[indices_[id]] = 0;
    if (cast_.find(id)) {
      tell_changes(cast_[id], cast[id], tells_transport);
      tell_layer_changes(cast_[id], followed_[indices_[id]]);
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
    followed.back().layers = indices_.contains(id) ? followed_[indices_[id]].layers : count_layers(cast[id], now_.time);
  }
  followed_ = std::move(followed);
  indices_ = std::move(indices);
  quiet_until_.assign(followed_.size(), 0);
}

void TickFollower::tell_changes(const Character& before, const Character& after, bool tells_transport) {
  // After a seek, another playlist can have the revision that the last one had.
  const bool is_replaced =
      now_.is_show_time && before.playlist != after.playlist && *before.playlist != *after.playlist;
  if (before.playlist_revision != after.playlist_revision || is_replaced) {
    events_.emit(tick_, event::PlaylistChanged{after.name, after.playlist_revision});
  }
  if (before.steering() != after.steering()) events_.emit(tick_, event::SteeringChanged{after.name, after.steering()});
  if (!tells_transport || !before.program || !after.program) return;
  const auto transport_of = [&](const Playback& playback) {
    const bool waiting = before.playlist == after.playlist && playback.status_at(now_.time).waiting;
    return std::tuple(playback.is_paused(), playback.speed(), playback.jumps(), playback.cues(), waiting);
  };
  if (transport_of(before.playback()) != transport_of(after.playback())) {
    events_.emit(tick_, event::TransportChanged{status_of(after, now_)});
  }
}

void TickFollower::tell_layer_changes(const Character& before, Followed& followed) {
  const Character& after = *followed.character;
  if (before.layers().empty() && before.aims().empty() && after.layers().empty() && after.aims().empty()) return;
  const CharacterStatus old = status_of(before, now_);
  CharacterStatus status = status_of(after, now_);
  const auto is_same = [](const auto& a, const auto& b) { return *a == *b; };
  const bool has_same_count = std::exchange(followed.layers, status.layers.size()) == status.layers.size();
  if (has_same_count && std::ranges::equal(old.layers, status.layers, is_same) && old.aims == status.aims) return;
  events_.emit(tick_, event::LayersChanged{std::move(status)});
}

bool TickFollower::tell_ended_layers(Followed& followed) {
  const std::size_t count = count_layers(*followed.character, now_.time);
  if (std::exchange(followed.layers, count) == count) return false;
  events_.emit(tick_, event::LayersChanged{status_of(*followed.character, now_)});
  return true;
}

void TickFollower::tell_progress(std::set<CharacterId>& moved_on) {
  const FineTick time = now_.time;
  if (time < std::exchange(told_until_, time)) std::ranges::fill(quiet_until_, 0);
  for (std::size_t index = 0; index < quiet_until_.size(); ++index) {
    if (time < quiet_until_[index]) continue;
    Followed& followed = followed_[index];
    const Character& character = *followed.character;
    if (tell_progress(followed)) moved_on.insert(character.id);
    if (followed.layers > 0 && tell_ended_layers(followed)) moved_on.insert(character.id);
    const auto may_end = [&](const Layer& layer) {
      return layer.settings->ends_by_itself() && layer.is_listed(time, character.playback().rate());
    };
    if (std::ranges::any_of(character.layers(), may_end)) continue;
    quiet_until_[index] = character.program ? character.playback().steady_until(time) : kEndOfTime;
  }
}

bool TickFollower::tell_progress(Followed& followed) {
  const Character& character = *followed.character;
  if (!character.program) return false;
  const PlaybackStatus status = character.playback().status_at(now_.time);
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
