#pragma once

#include <functional>
#include <list>
#include <unordered_map>
#include <utility>

#include "prefetch.hpp"

namespace mocapd::client {

/// A value for each character, by a key and in the order in which they were last heard.
/// A server sends its characters in the same order on each tick, so the first here is most likely the next to come.
/// That spares a crowd, which is far larger than the processor's cache, most of its waits for memory.
template <typename Key, typename Value, typename Hash = std::hash<Key>>
class Roster {
 public:
  using Entry = std::pair<const Key, Value>;
  using Place = typename std::list<Entry>::iterator;  ///< It holds until its entry is removed.

  /// From the one that has been quiet longest.
  Place begin() { return entries_.begin(); }
  Place end() { return entries_.end(); }
  std::size_t size() const { return entries_.size(); }

  /// Gives `end()` if there is no such entry.
  Place find(const Key& key) {
    if (!entries_.empty() && entries_.front().first == key) return begin();
    const auto found = places_.find(key);
    return found == places_.end() ? end() : found->second;
  }

  /// Null if there is no such entry.
  template <typename AnyKey>
  const Value* value_of(const AnyKey& key) const {
    const auto found = places_.find(key);
    return found == places_.end() ? nullptr : &found->second->second;
  }

  /// The key must be new.
  Place add(const Key& key) { return places_[key] = entries_.emplace(end(), key, Value()); }

  void note_heard(Place place) {
    entries_.splice(end(), entries_, place);
    if (size() > 2) prefetch(*std::next(begin(), 2));
  }

  /// The value that is likely to be wanted next, with `ahead` 0, or after that, with 1. Null if there are too few.
  const Value* upcoming(std::size_t ahead) const {
    return ahead < size() ? &std::next(entries_.begin(), static_cast<std::ptrdiff_t>(ahead))->second : nullptr;
  }

  /// Returns the next place.
  Place remove(Place place) {
    places_.erase(place->first);
    return entries_.erase(place);
  }

  void clear() {
    places_.clear();
    entries_.clear();
  }

 private:
  std::list<Entry> entries_;
  std::unordered_map<Key, Place, Hash, std::equal_to<>> places_;
};

}  // namespace mocapd::client
