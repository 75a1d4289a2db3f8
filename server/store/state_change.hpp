#pragma once

// The journal's records. docs/shows.md gives their form.

#include <list>
#include <span>
#include <unordered_map>

#include <nlohmann/json.hpp>

#include "store/saved_show.hpp"

namespace mocapd {

/// All that is saved of a running show. It shares its parts with the show, so taking one costs next to nothing.
struct LiveState {
  Tick tick = 0;
  NextIds next_ids;
  std::shared_ptr<const StageCharacters> stage_file;
  Cast cast;
  std::vector<std::shared_ptr<const ScheduledChange>> schedule;
  std::optional<LiveShow> show;

  /// At which the cast is saved. A show's is as it opens.
  FineTick time() const { return show ? 0 : tick; }
};

SavedState saved(const LiveState& state, const SavedClock& clock);

/// The record that takes one state to the next, or nothing if they are the same. Its size is that of the change.
/// `moved_on` are characters that have not been changed, but have reached another item.
std::optional<OrderedJson> record_between(const LiveState& before, const LiveState& after,
                                          std::span<const CharacterId> moved_on, TickRate rate);

/// A saved state that records are being applied to.
class Replay {
 public:
  explicit Replay(SavedState state);

  /// If it throws InputError, nothing of the record has been applied.
  void apply(const Json& record);

  SavedState finish();

 private:
  SavedState state_;  ///< But for its characters and its show.
  std::shared_ptr<Json> show_;
  std::list<SavedCharacter> characters_;
  std::unordered_map<CharacterId, std::list<SavedCharacter>::iterator> by_id_;
};

}  // namespace mocapd
