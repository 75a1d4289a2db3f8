#include "history.hpp"

#include <algorithm>

namespace mocapd::client {

History::History(Nanoseconds span) : span_(span) {
  const std::uint64_t seconds = std::max<std::int64_t>(std::chrono::ceil<std::chrono::seconds>(span).count(), 2);
  max_bytes_ = static_cast<std::size_t>(std::min<std::uint64_t>(seconds * bytes_per_second, SIZE_MAX));
}

std::optional<History::Stamp> History::add(SharedFrame frame) {
  auto& track = tracks_[frame->description->name];
  const std::size_t most_frames = most_frames_like(*frame);
  const auto newest = track.empty() ? std::nullopt : std::optional<Stamp>(track.back());
  const Stamp stamp{frame->tick, frame->time};
  if (!newest || stamp.tick > newest->tick) {
    track.push_back({stamp, std::move(frame)});
  } else if (const auto at = std::ranges::lower_bound(track, stamp.tick, {}, &Stamp::tick); at->tick != stamp.tick) {
    track.insert(at, {stamp, std::move(frame)});
  }
  while (track.size() > most_frames || (track.size() > 2 && track.back().time - track[1].time >= span_)) {
    track.pop_front();
  }
  return newest;
}

void History::forget(const Description& character) {
  const auto found = tracks_.find(character.name);
  if (found == tracks_.end()) return;
  if (found->second.back().frame->description->character == character.character) tracks_.erase(found);
}

std::pair<History::SharedFrame, History::SharedFrame> History::around(std::string_view character,
                                                                      Nanoseconds time) const {
  const auto found = tracks_.find(character);
  if (found == tracks_.end()) return {};
  const auto& track = found->second;
  const auto later = std::ranges::upper_bound(track, time, {}, &Stamp::time);
  if (later == track.begin()) return {track.front().frame, track.front().frame};
  if (later == track.end()) return {track.back().frame, track.back().frame};
  return {std::prev(later)->frame, later->frame};
}

std::size_t History::most_frames_like(const Frame& frame) const {
  const std::size_t bytes = sizeof(Entry) + sizeof(Frame) + sizeof(float) * (frame.values.size() + frame.curves.size());
  return std::clamp(max_bytes_ / tracks_.size() / bytes, frames_despite_share, max_frames);
}

}  // namespace mocapd::client
