#include "show/show.hpp"

#include <utility>

#include "support/error.hpp"

namespace mocapd {
namespace {

constexpr std::chrono::milliseconds kFollowerRest(10);
constexpr std::chrono::milliseconds kShortestRestFromSaving(25);
constexpr int kRestToSaving = 10;  ///< Saving holds up changes, so a crowd's progress takes a small share of the time.

}  // namespace

Show::Show(Stage stage)
    : stage_(std::move(stage)),
      store_(stage_),
      broadcaster(stage_.config()),
      editor(stage_, store_, broadcaster, events),
      recorder(stage_.rate(), events, workers),
      follower(editor, broadcaster, events, recorder),
      library_watcher(editor, events) {
  stage_.release();
}

void Show::start() {
  keep_state();
  broadcaster.start();
  chores_.push_back(std::make_unique<Repeater>("mocapd-follower", 0, [this] {
    if (follower.catch_up()) has_unsaved_progress_ = true;
    return kFollowerRest;
  }));
  chores_.push_back(std::make_unique<Repeater>("mocapd-library", 10, [this] { return library_watcher.look(); }));
  if (store_.keeps_state())
    chores_.push_back(std::make_unique<Repeater>("mocapd-state", 5, [this] { return keep_state(); }));
}

void Show::stop() {
  const bool has_run = broadcaster.is_ticking();
  broadcaster.stop();
  chores_.clear();
  if (has_run) follower.catch_up();
  recorder.finish_all();
  workers.finish();
  note_unsaved();
  if (has_run) keep_state();
}

std::chrono::nanoseconds Show::keep_state() {
  const auto started = std::chrono::steady_clock::now();
  try {
    if (has_unsaved_progress_.exchange(false)) editor.save();
  } catch (const StorageError& error) {
    log::error("the state is not saved: {}", error.what());
    has_unsaved_progress_ = true;
    return std::chrono::seconds(1);
  }
  return std::max<std::chrono::nanoseconds>(kShortestRestFromSaving,
                                            (std::chrono::steady_clock::now() - started) * kRestToSaving);
}

}  // namespace mocapd
