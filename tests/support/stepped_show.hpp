#pragma once

#include <optional>

#include "show/show.hpp"
#include "tests/support/fake_clock.hpp"
#include "tests/support/receiver.hpp"
#include "tests/support/scratch_folder.hpp"

namespace mocapd::testing {

/// A real show, with real sockets and files, that is stepped by hand on the test's own thread and on a fake clock.
/// Its library has the gait `walker`.
class SteppedShow {
 public:
  struct Options {
    double hertz = 60;
    std::size_t characters = 1;  ///< Their ids and names count from 1. Each loops real motion with seams.
    bool keeps_state = false;
    std::optional<ShowConfig> show;
    CueRunner run_cue = nullptr;
    std::vector<InputConfig> inputs;  ///< They open no port.
    std::size_t threads = 1;          ///< The most that pose.
  };

  explicit SteppedShow(const Options& options);

  Show& show() { return *show_; }
  const TickStats& stats() const { return show_->broadcaster.stats(); }
  std::filesystem::path state_dir() const { return folder_.path() / "state"; }

  /// Ends the show as a kill would, calls `meanwhile`, and starts another on the same folder.
  void restart(const std::function<void()>& meanwhile = {}, StateStore::Start start = StateStore::Start::Resume);

  /// It is routed when this returns.
  Receiver& subscribe(const Subscription& subscription, bool over_udp = false);

  Receipt make(const CastEdit& cast_edit, std::optional<Tick> at_tick = std::nullopt);
  /// Of the first character.
  Receipt change(const Draft::PlaybackChange& change, std::optional<Tick> at_tick = std::nullopt);

  /// Steps only the tick loop, until it has sent one more tick.
  void tick();
  /// So many ticks, each with the chores that follow it.
  void play(Tick ticks);

  FakeClock clock;

 private:
  StageConfig config_;
  CueRunner run_cue_;
  ScratchFolder folder_;
  std::optional<Show> show_;
  std::vector<std::unique_ptr<Receiver>> receivers_;
};

/// As changes to a playback.
Playback paused_now(const Playback& playback, FineTick tick);
Playback cut_to_second(const Playback& playback, FineTick tick);

}  // namespace mocapd::testing
