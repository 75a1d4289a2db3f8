#pragma once

#include <mutex>
#include <set>

#include "show/cue_watch.hpp"
#include "show/recorder.hpp"
#include "show/stage_editor.hpp"
#include "show/vicinity_watch.hpp"

namespace mocapd {

/// How things stand after one event, for a listener to go on from.
struct ShowSnapshot {
  std::uint64_t last_event = 0;
  Tick tick = 0;
  std::vector<CharacterStatus> characters;
  std::vector<SubscriberStatus> subscribers;
};

/// Follows the ticks that have been sent, one by one, and tells what happened on each: to the events, to the
/// recorder and to the vicinities. Since it works from the same casts as the tick thread, it tells exactly what the
/// subscribers saw.
class TickFollower {
 public:
  TickFollower(StageEditor& editor, Broadcaster& broadcaster, Events& events, Recorder& recorder);

  /// Goes through the ticks since the last call. Returns the characters that started an item or ended their playlist.
  /// Unless they `are_wanted` or someone listens, it does not look for them, which spares a crowd's work.
  std::set<CharacterId> catch_up(bool are_wanted = true);

  /// Starts `listener` on the events, and returns the snapshot that they follow from. Any thread may call it.
  ShowSnapshot subscribe(std::weak_ptr<EventListener> listener);

 private:
  struct Seen {
    ItemId item = 0;
    std::uint64_t pass = 0;
    std::uint32_t cues = 0;
    bool finished = false;
  };

  struct Followed {
    const Character* character = nullptr;  ///< In `cast_`.
    Seen seen;
    std::size_t layers = 0;  ///< How many were listed on the last tick.
  };

  void follow_tick(std::span<const TimedState>& states);
  /// True if the clock has started, stopped or jumped.
  bool tell_show_changes(const std::optional<ShowState>& before);
  void tell_cues(const std::optional<ShowState>& before);
  void change_cast(const Cast& cast, bool tells_transport);
  void follow_members_of(const Cast& cast);
  void tell_changes(const Character& before, const Character& after, bool tells_transport);
  void tell_layer_changes(const Character& before, Followed& followed);
  /// For those that may have moved on since the last tick. It adds those that have to `moved_on`.
  void tell_progress(std::set<CharacterId>& moved_on);
  bool tell_progress(Followed& followed);
  /// True if one has ended by itself.
  bool tell_ended_layers(Followed& followed);

  StageEditor& editor_;
  Broadcaster& broadcaster_;
  Events& events_;
  Recorder& recorder_;

  std::mutex mutex_;
  Tick tick_;
  StageState state_;
  Cast cast_;
  ProgramTime now_;
  CueWatch cues_;
  std::vector<Followed> followed_;                        ///< In the order of the cast.
  std::unordered_map<CharacterId, std::size_t> indices_;  ///< Into that.
  /// For each of those, the time before which nothing is to be told of it. They are apart so as to be quick to scan.
  std::vector<FineTick> quiet_until_;
  FineTick told_until_;
  bool has_looked_ = true;  ///< For the progress of the last tick.
  VicinityWatch vicinities_{broadcaster_};
};

}  // namespace mocapd
