#include "history.hpp"

#include <algorithm>

namespace mocapd::client {

History::History(Nanoseconds span) : span_(span) {
  const std::uint64_t seconds = std::max<std::int64_t>(std::chrono::ceil<std::chrono::seconds>(span).count(), 2);
  max_bytes_ = static_cast<std::size_t>(std::min<std::uint64_t>(seconds * bytes_per_second, SIZE_MAX));
}

std::optional<History::Stamp> History::add(SharedFrame frame) {
  auto place = tracks_.find(frame->description->name);
  if (place == tracks_.end()) place = tracks_.add(frame->description->name);
  tracks_.note_heard(place);
  auto& track = place->second;
  const std::size_t most_frames = most_frames_like(*frame);
  const auto newest = track.empty() ? std::nullopt : std::optional<Stamp>(track.back());
  Entry entry{{frame->tick, frame->time}, frame->values};
  entry.frame = std::move(frame);
  if (!newest || entry.tick > newest->tick) {
    track.push_back(std::move(entry));
  } else if (const auto at = std::ranges::lower_bound(track, entry.tick, {}, &Stamp::tick); at->tick != entry.tick) {
    track.insert(at, std::move(entry));
  }
  while (track.size() > most_frames || (track.size() > 2 && track.back().time - track[1].time >= span_)) {
    track.pop_front();
  }
  prefetch_upcoming();
  return newest;
}

void History::forget(const Description& character) {
  const auto found = tracks_.find(character.name);
  if (found == tracks_.end()) return;
  if (found->second.back().frame->description->character == character.character) tracks_.remove(found);
}

std::pair<History::SharedFrame, History::SharedFrame> History::around(std::string_view character,
                                                                      Nanoseconds time) const {
  const auto* const found = tracks_.value_of(character);
  if (!found) return {};
  const auto& track = *found;
  const auto later = std::ranges::upper_bound(track, time, {}, &Stamp::time);
  if (later == track.begin()) return {track.front().frame, track.front().frame};
  if (later == track.end()) return {track.back().frame, track.back().frame};
  return {std::prev(later)->frame, later->frame};
}

std::size_t History::most_frames_like(const Frame& frame) const {
  const std::size_t bytes = sizeof(Entry) + sizeof(Frame) + sizeof(float) * (frame.values.size() + frame.curves.size());
  return std::clamp(max_bytes_ / tracks_.size() / bytes, frames_despite_share, max_frames);
}

/// A track's entries are fetched a turn before its oldest frame, whose memory will be freed and given to a new one.
void History::prefetch_upcoming() const {
  if (const auto* const track = tracks_.upcoming(1)) {
    prefetch(track->front());
    prefetch(track->back());
  }
  if (const auto* const track = tracks_.upcoming(0)) {
    prefetch(*track->front().frame);
    prefetch_all(track->front().values);
  }
}

}  // namespace mocapd::client
