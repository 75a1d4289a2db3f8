#pragma once

#include "show/library_watcher.hpp"
#include "show/tick_follower.hpp"
#include "support/repeater.hpp"

namespace mocapd {

/// A stage that is running: all that the ports act on.
class Show {
 public:
  /// Brings back any saved state. Throws std::runtime_error if that cannot be done safely.
  explicit Show(Stage stage);
  ~Show() { stop(); }  // NOLINT(bugprone-exception-escape): only if a thread or memory cannot be had.

  Show(const Show&) = delete;
  Show& operator=(const Show&) = delete;

  /// Starts the tick, and the threads that follow it.
  void start();

  /// Ends all of its threads, once the recordings and the state have been written.
  void stop();

  /// Has the state saved soon.
  void note_unsaved() { has_unsaved_progress_ = true; }

  /// As it was when the server started.
  const StageConfig& config() const { return stage_.config(); }

 private:
  std::chrono::nanoseconds keep_state();

  Stage stage_;
  StateStore store_;

 public:
  Events events;
  WorkerPool workers;
  Broadcaster broadcaster;
  StageEditor editor;
  Recorder recorder;
  TickFollower follower;
  LibraryWatcher library_watcher;

 private:
  std::atomic<bool> has_unsaved_progress_ = true;
  std::vector<std::unique_ptr<Repeater>> chores_;
};

}  // namespace mocapd
