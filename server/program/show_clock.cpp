#include "program/show_clock.hpp"

#include <algorithm>

namespace mocapd {

FineTick ShowClock::time_at(Tick tick) const { return std::max(signed_time_at(tick), FineTick()); }

FineTick ShowClock::signed_time_at(Tick tick) const {
  if (!is_running || tick <= anchor_tick) return anchor_time;
  return FineTick::of(anchor_time.count() + speed * static_cast<double>(tick - anchor_tick));
}

Tick ShowClock::first_tick_at(FineTick time) const {
  assert(is_running && time > anchor_time);
  Tick tick = anchor_tick + static_cast<Tick>((time.count() - anchor_time.count()) / speed);
  while (time_at(tick) < time) ++tick;
  return tick;
}

ShowClock ShowClock::anchored_at(Tick tick) const {
  ShowClock clock = *this;
  clock.anchor_tick = tick;
  clock.anchor_time = signed_time_at(tick);
  return clock;
}

}  // namespace mocapd
