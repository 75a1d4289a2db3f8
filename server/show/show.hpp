#pragma once

#include <stop_token>

#include "inputs/targets.hpp"
#include "show/clip_upload.hpp"
#include "show/live_steering.hpp"
#include "show/performer_watcher.hpp"
#include "show/script_solver.hpp"
#include "show/state_keeper.hpp"
#include "show/tick_follower.hpp"
#include "show/timecode_follower.hpp"
#include "support/repeater.hpp"

namespace mocapd {

/// A stage that is running: all that the ports act on.
class Show {
 public:
  /// Brings back any saved state. Throws std::runtime_error if that cannot be done safely.
  /// A test gives it a clock of its own, and in place of `start` steps the broadcaster and calls `do_chores`.
  explicit Show(Stage stage, StateStore::Start start = StateStore::Start::Resume, Clock* clock = nullptr);
  ~Show() { stop(); }  // NOLINT(bugprone-exception-escape): only if a thread or memory cannot be had.

  Show(const Show&) = delete;
  Show& operator=(const Show&) = delete;

  /// Starts the tick, and the threads that follow it.
  void start();

  /// Does once, on the calling thread, what those threads do again and again, but for watching the library.
  void do_chores();

  /// Gives up the calls that are running, and ends all of its threads once the recordings and the state are written.
  void stop();

  /// Tells long work that the show is stopping.
  std::stop_token stopping() const { return stopping_.get_token(); }

  /// As it was when the server started.
  const StageConfig& config() const { return stage_.config(); }

 private:
  void follow_ticks() { keeper_.note_moved_on(follower.catch_up(store_.keeps_state())); }

  Stage stage_;
  std::stop_source stopping_;

 public:
  Events events;
  WorkerPool workers;
  Broadcaster broadcaster;

 private:
  StateStore store_;

 public:
  StageEditor editor;
  Recorder recorder;
  TickFollower follower;
  PerformerWatcher performers{config().inputs, editor, broadcaster, events};
  Targets targets{stage_.rate(), stage_.context().targets, broadcaster.tapes()};
  LiveSteering steering{editor, broadcaster, targets};
  LibraryWatcher library_watcher;
  UploadServices uploads{editor, library_watcher};
  std::optional<TimecodeFollower> timecode;  ///< If the show has a source of it.

 private:
  ScriptSolver script_solver_{editor};
  StateKeeper keeper_;
  std::vector<std::unique_ptr<Repeater>> chores_;
};

}  // namespace mocapd
