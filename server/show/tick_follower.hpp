#pragma once

#include "show/recorder.hpp"
#include "show/stage_editor.hpp"

namespace mocapd {

/// Follows the ticks that have been sent, one by one, and tells what happened on each: to the events, and to the
/// recorder. Since it works from the same casts as the tick thread, it tells exactly what the subscriptions saw.
class TickFollower {
 public:
  TickFollower(StageEditor& editor, Broadcaster& broadcaster, Events& events, Recorder& recorder);

  /// Goes through the ticks since the last call. True if an item started or a playlist ended on any of them.
  bool catch_up();

  /// Starts `listener` on the events, and returns the snapshot that they follow from. Any thread may call it.
  OrderedJson subscribe(std::weak_ptr<EventListener> listener);

 private:
  struct Seen {
    ItemId item = 0;
    std::uint64_t pass = 0;
    std::uint32_t cues = 0;
    bool finished = false;
  };

  void change_scene(const std::shared_ptr<const Cast>& cast);
  void tell_changes(const Character& before, const Character& after);
  bool tell_progress(const Character& character, Seen& seen);

  StageEditor& editor_;
  Broadcaster& broadcaster_;
  Events& events_;
  Recorder& recorder_;

  std::mutex mutex_;
  Tick tick_;
  std::shared_ptr<const Cast> cast_;
  std::vector<Seen> seen_;  ///< In the order of the cast.
};

}  // namespace mocapd
