#include "history.hpp"

#include <algorithm>

namespace mocapd::client {

void History::add(SharedFrame frame) {
  auto& track = tracks_[frame->description->name];
  const auto place = std::ranges::lower_bound(track, frame->tick, {}, &Frame::tick);
  if (place != track.end() && (*place)->tick == frame->tick) return;
  track.insert(place, std::move(frame));
  while (track.size() > max_frames || (track.size() > 2 && track.back()->time - track[1]->time >= span_)) {
    track.pop_front();
  }
}

void History::forget(const Description& character) {
  const Frame* const frame = newest(character.name);
  if (frame && frame->description->character == character.character) tracks_.erase(character.name);
}

const Frame* History::newest(std::string_view character) const {
  const auto found = tracks_.find(character);
  return found == tracks_.end() ? nullptr : found->second.back().get();
}

std::pair<History::SharedFrame, History::SharedFrame> History::around(std::string_view character,
                                                                      Nanoseconds time) const {
  const auto found = tracks_.find(character);
  if (found == tracks_.end()) return {};
  const auto& track = found->second;
  const auto later = std::ranges::upper_bound(track, time, {}, &Frame::time);
  if (later == track.begin()) return {track.front(), track.front()};
  if (later == track.end()) return {track.back(), track.back()};
  return {*std::prev(later), *later};
}

}  // namespace mocapd::client
