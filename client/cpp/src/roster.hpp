#pragma once

#include <list>
#include <unordered_map>

#include "common.hpp"

namespace mocapd::client {

/// The characters that a session knows, by id and in the order in which they were last heard.
/// No call takes longer for there being more of them.
class Roster {
 public:
  struct Character {
    std::uint32_t id = 0;
    std::shared_ptr<const Description> description;
    bool is_wanted = false;
    Time last_heard;
  };

  /// It holds until its character is removed.
  using Place = std::list<Character>::iterator;

  /// From the character that has been quiet longest.
  Place begin() { return characters_.begin(); }
  Place end() { return characters_.end(); }
  std::size_t size() const { return characters_.size(); }

  /// Gives `end()` if there is no such character.
  Place find(std::uint32_t id) {
    const auto found = places_.find(id);
    return found == places_.end() ? end() : found->second;
  }

  /// The id must be new.
  Place add(std::uint32_t id) { return places_[id] = characters_.insert(end(), {.id = id}); }

  void note_heard(Place place, Time now) {
    place->last_heard = now;
    characters_.splice(end(), characters_, place);
  }

  /// Returns the next place.
  Place remove(Place place) {
    places_.erase(place->id);
    return characters_.erase(place);
  }

 private:
  std::list<Character> characters_;
  std::unordered_map<std::uint32_t, Place> places_;
};

}  // namespace mocapd::client
