#pragma once

#include <cstdint>
#include <optional>

#include "timeline/tick.hpp"

namespace mocapd {

/// Takes the server's ticks to a show's time, which counts in ticks too, from the show's start. It is a value, and
/// always works from its anchor, so no error builds up.
struct ShowClock {
  Tick anchor_tick = 0;
  FineTick anchor_time;  ///< On that tick. While it is negative, as before timecode has reached the start, time is 0.
  double speed = 1;
  bool is_running = false;
  bool is_chasing = false;  ///< Timecode is moving it.
  std::uint32_t jumps = 0;  ///< It adds to each character's own count, which a seek may lower.

  // These two are real-time safe. An earlier tick than the anchor's counts as that one.
  FineTick time_at(Tick tick) const;
  /// The same, but it may be negative.
  FineTick signed_time_at(Tick tick) const;

  /// The first tick that has this time or a later one. The clock must be running, and must not be there yet.
  Tick first_tick_at(FineTick time) const;

  /// The same clock, with its anchor on `tick`, so that a change to it takes effect from there.
  ShowClock anchored_at(Tick tick) const;

  bool operator==(const ShowClock&) const = default;
};

/// The time at which programs are evaluated on one tick. In a stage with no show, it is that tick.
struct ProgramTime {
  ProgramTime(Tick tick, const std::optional<ShowClock>& clock = std::nullopt)  // NOLINT(*-explicit-*)
      : time(clock ? clock->time_at(tick) : tick),
        is_show_time(clock.has_value()),
        is_held(clock && !clock->is_running),
        jumps(clock ? clock->jumps : 0) {}

  /// Absent if the stage has no show.
  std::optional<FineTick> show_time() const { return is_show_time ? std::optional(time) : std::nullopt; }

  FineTick time;
  bool is_show_time;
  bool is_held;         ///< The show's clock stands still.
  std::uint32_t jumps;  ///< See ShowClock::jumps.
};

}  // namespace mocapd
