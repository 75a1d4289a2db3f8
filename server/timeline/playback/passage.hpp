#pragma once

#include "timeline/playback/playback_clock.hpp"
#include "timeline/playback/run.hpp"

namespace mocapd {

enum class PlayState { Playing, Paused, Finished };

/// How far a playback has got on one tick.
struct PlaybackStatus {
  std::uint64_t pass = 0;
  Seconds playhead{};
  const Item* item = nullptr;  ///< Null if the playlist is empty. It lives as long as the playback.
  PlayState state = PlayState::Playing;
  bool waiting = false;
  bool finished = false;  ///< Even if it is paused.
};

/// A stretch of a playback in which only time passes: it stays in one play, and in the same blends. It holds all that
/// takes it from one tick to another there, so a crowd's ticks need not look at the playbacks at all. Each tick comes
/// out exactly as if it had been located afresh. It points into the playback's timelines.
struct Passage {
  FineTick from;
  FineTick until;
  PlaybackClock clock;
  Seconds playlist_start{};  ///< On that clock, unless this is of an interlude.
  Seconds run_start{};       ///< Counted from there.
  bool is_interlude = false;
  RunPassage run;
  PlaybackStatus status;

  bool covers(FineTick tick) const { return from <= tick && tick < until; }

  /// To a tick that it covers. Real-time safe.
  void move_to(FineTick tick) {
    run.move_to(std::max(std::max(clock.seconds_at(tick) - playlist_start, 0_s) - run_start, 0_s));
    if (!is_interlude) status.playhead = run.playhead;
  }
};

}  // namespace mocapd
