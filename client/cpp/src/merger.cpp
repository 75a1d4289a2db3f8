#include "merger.hpp"

#include <algorithm>
#include <cmath>

namespace mocapd::client {
namespace {

bool is_same_but_for_ids(Description one, const Description& other) {
  one.run_id = other.run_id;
  one.view = other.view;
  one.character = other.character;
  one.revision = other.revision;
  return one == other;
}

}  // namespace

void Merger::describe(Description description, Time now) {
  const std::pair key(description.run_id, description.view);
  if (views_.size() == max_views || views_.contains(key)) return;
  views_[key] = {.description = std::make_shared<const Description>(std::move(description)), .last_heard = now};
}

bool Merger::take(std::uint64_t run_id, LooseFrame loose, Time now) {
  const auto found = views_.find({run_id, loose.view});
  if (found == views_.end()) return false;
  View& view = found->second;
  Frame& frame = loose.frame;
  fit(frame, *view.description);
  if (!admit_as_fresh(view, frame, now)) {
    inbox_.note_late_frame();
    return true;
  }
  const bool count_has_changed =
      std::exchange(view.jump_count, frame.jump_count).value_or(frame.jump_count) != frame.jump_count;
  if (!admit_epoch_of(*view.description, now)) return true;

  const auto [entry, is_new] = characters_.try_emplace(view.description->name);
  Character& character = entry->second;
  if (is_new) character.id = ++last_id_;
  frame.description = view.description;
  compare_with_mirror(found->first, frame, character);

  const bool is_same_run = run_id == character.source.first;
  const bool is_same_source = is_same_run && loose.character == character.source_id;
  const bool is_stranger = !is_new && !character.mirrors.contains(found->first) && !is_same_source;
  const std::uint64_t patience = is_stranger && !is_same_run ? 2U * view.description->rate_divisor : 0;
  if (!is_new && frame.tick <= character.tick + patience) {
    inbox_.note_late_frame();
    return true;
  }
  share_description(view, character);
  frame.jump = frame.jump || is_stranger;
  if (frame.jump || count_has_changed) ++character.jump_count;
  if (is_stranger) character.mirrors.clear();
  character.mirrors.insert(character.source = found->first);
  character.source_id = loose.character;
  character.tick = frame.tick;
  character.last_heard = last_passed_ = now;

  frame.description = character.description;
  frame.jump_count = character.jump_count;
  if (!std::exchange(latest_, character.description)) {
    inbox_.note_subscribed({.tick_rate = latest_->tick_rate, .epoch_unix_time = latest_->epoch_unix_time});
  }
  inbox_.push(std::move(frame), now);
  return true;
}

void Merger::forget_absent(Nanoseconds timeout, Time now) {
  const auto is_absent = [&](const auto& entry) {
    return now - entry.second.last_heard > timeout + 4 * frame_period(*entry.second.description);
  };
  std::erase_if(views_, is_absent);
  for (auto& entry : characters_) {
    std::erase_if(entry.second.mirrors, [&](const ViewKey& view) { return !views_.contains(view); });
    if (is_absent(entry)) inbox_.forget(entry.second.id);
  }
  std::erase_if(characters_, is_absent);
}

/// A view whose journey has grown longer for good goes unheard, is forgotten, and so starts afresh.
bool Merger::admit_as_fresh(View& view, const Frame& frame, Time now) {
  const Nanoseconds journey = now.time_since_epoch() - frame.time;
  const Nanoseconds drift = (now - view.last_heard) / 1000;  // More than any two clocks have.
  const Nanoseconds quickest = std::min(view.quickest.value_or(journey) + drift, journey);
  if (journey - quickest > fresh_for) return false;
  view.quickest = quickest;
  view.last_heard = now;
  return true;
}

bool Merger::admit_epoch_of(const Description& description, Time now) {
  if (!latest_) return true;
  if (description.epoch_unix_time == latest_->epoch_unix_time && description.tick_rate == latest_->tick_rate) {
    return true;
  }
  if (now - last_passed_ < loyalty + 2 * frame_period(*latest_)) return false;
  inbox_.note_failure(Fault::Restarted, "the server restarted");
  characters_.clear();
  latest_.reset();
  return true;
}

void Merger::compare_with_mirror(const ViewKey& key, const Frame& frame, Character& character) const {
  constexpr double close_enough = 1e-3;  // Seconds, and metres.
  const Sighting seen{key, frame.playhead, frame.values.empty() ? Point() : frame.world_position(0)};
  const Sighting first = character.sightings.try_emplace(frame.tick, seen).first->second;
  const std::size_t most_sightings = std::min(max_sightings, max_all_sightings / characters_.size());
  while (character.sightings.size() > most_sightings) character.sightings.erase(character.sightings.begin());
  std::set<ViewKey>& mirrors = character.mirrors;
  if (!mirrors.contains(first.view) && !mirrors.contains(key)) return;
  const double apart = std::hypot(seen.root.x - first.root.x, seen.root.y - first.root.y, seen.root.z - first.root.z);
  const bool agree = std::abs(seen.playhead - first.playhead) < close_enough &&
                     apart * frame.description->metres_per_unit < close_enough;
  for (const ViewKey& view : {first.view, key}) {
    if (agree) mirrors.insert(view);
    if (!agree && view != character.source) mirrors.erase(view);
  }
}

/// Poses are interpolated only between frames with the very same description, so mirrored views must have one.
void Merger::share_description(View& view, Character& character) {
  if (view.description == character.description) return;
  if (!character.description || !is_same_but_for_ids(*view.description, *character.description)) {
    Description renumbered = *view.description;
    renumbered.character = character.id;
    character.description = std::make_shared<const Description>(std::move(renumbered));
    inbox_.describe(character.description);
  }
  view.description = character.description;
}

}  // namespace mocapd::client
