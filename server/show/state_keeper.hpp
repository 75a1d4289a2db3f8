#pragma once

#include <mutex>
#include <set>

#include "show/stage_editor.hpp"

namespace mocapd {

/// Saves what changes with no command, as items start and scheduled changes land, and has snapshots written.
class StateKeeper {
 public:
  StateKeeper(StageEditor& editor, StateStore& store, const Clock& clock)
      : editor_(editor), store_(store), clock_(clock) {}

  /// Any thread may call it.
  void note_moved_on(std::set<CharacterId> characters);

  // One thread calls these. A failure is logged.

  /// Returns how long to wait before the next call.
  std::chrono::nanoseconds save();
  void close();

 private:
  void save_progress();

  StageEditor& editor_;
  StateStore& store_;
  const Clock& clock_;
  Clock::Time last_sync_{};

  std::mutex mutex_;
  std::set<CharacterId> moved_on_;
};

}  // namespace mocapd
