#pragma once

#include <algorithm>
#include <optional>

#include "timeline/tick.hpp"

namespace mocapd {

/// A stretch of time through which a playhead waits, since something else has taken the figure over.
struct Suspension {
  FineTick from;
  FineTick until;
};

/// Takes ticks to the seconds that a playback has played for.
struct PlaybackClock {
  TickRate rate{1};
  FineTick anchor_tick;
  Seconds anchor_seconds{};
  double speed = 1;
  bool is_paused = false;
  std::optional<Suspension> suspension;

  /// Real-time safe.
  Seconds seconds_at(FineTick tick) const {
    if (is_paused) return anchor_seconds;
    const auto between = [this](FineTick from, FineTick to) { return std::max(rate.seconds_between(from, to), 0_s); };
    if (!suspension) return anchor_seconds + speed * between(anchor_tick, tick);
    return anchor_seconds + speed * (between(anchor_tick, std::min(tick, suspension->from)) +
                                     between(std::max(anchor_tick, suspension->until), tick));
  }

  /// A tick before which it has not played for so much longer than on `tick`.
  FineTick no_sooner_than(FineTick tick, Seconds later) const {
    constexpr Seconds kRounding = 1e-6_s;
    if (is_paused || later == kForever) return kEndOfTime;
    return tick.later_by(rate.ticks_in((later - kRounding) / speed));
  }
};

}  // namespace mocapd
