#pragma once

#include <chrono>
#include <cmath>
#include <cstdint>
#include <memory>

#include "timeline/timeline.hpp"

namespace mocapd {

/// Counts from 0 at the server's start, and never pauses.
using Tick = std::int64_t;

/// Converts between ticks and time. It always works from tick 0, so no error builds up at any rate.
class TickRate {
 public:
  explicit TickRate(double hertz) : hertz_(hertz) {}

  double hertz() const { return hertz_; }
  double seconds_in(Tick ticks) const { return static_cast<double>(ticks) / hertz_; }
  std::chrono::nanoseconds time_of(Tick tick) const {
    return std::chrono::nanoseconds(std::llround(seconds_in(tick) * 1e9));
  }

  /// The last tick that is due at or before `time`.
  Tick tick_at(std::chrono::nanoseconds time) const;

 private:
  double hertz_;
};

enum class PlayState { Playing, Paused, Finished };

/// A timeline on the stage: where it stands, and where its playhead was on one tick. That fixes the figure for every
/// later tick. It is a value; each change gives a new one that starts on the tick that is given.
class Playback {
 public:
  /// At playhead 0. `home` is where the timeline stands whenever it is sought or stopped.
  Playback(std::shared_ptr<const Timeline> timeline, const Placement& home, TickRate rate, Tick tick, bool paused);

  const Timeline& timeline() const { return *timeline_; }
  const Placement& base() const { return base_; }

  /// How many times the figure has jumped.
  std::uint32_t jumps() const { return jumps_; }

  // These three are real-time safe.
  Moment moment_at(Tick tick) const { return timeline_->moment_after(seconds_at(tick)); }
  PlayState state_at(const Moment& moment) const;
  void evaluate(const Moment& moment, Figure& figure) const { timeline_->evaluate(moment, base_, figure); }

  /// A timeline that has finished starts again.
  Playback played(Tick tick) const;
  Playback paused(Tick tick) const;
  Playback stopped(Tick tick) const;

  /// Throws InputError, with the valid range, if `seconds` is outside the first pass.
  Playback sought(Tick tick, double seconds) const;

  /// Another timeline on the same rig, from playhead 0, starting where the figure stands on `tick`.
  Playback continued_with(std::shared_ptr<const Timeline> timeline, const Placement& home, Tick tick) const;

 private:
  double seconds_at(Tick tick) const;
  Playback anchored(Tick tick, double seconds, bool paused) const;

  std::shared_ptr<const Timeline> timeline_;
  Placement home_;
  Placement base_;
  TickRate rate_;
  Tick anchor_tick_;
  double anchor_seconds_ = 0;  ///< From the start of the first pass.
  bool paused_;
  std::uint32_t jumps_ = 0;
};

}  // namespace mocapd
