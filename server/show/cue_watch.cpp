#include "show/cue_watch.hpp"

#include <algorithm>

namespace mocapd {

CueWatch::CueWatch(const std::optional<ShowState>& show, Tick first) {
  if (!show) return;
  reached_ = show->clock.time_at(first);
  seeks_ = show->seeks;
  gos_ = show->gos;
}

std::vector<TimedCue> CueWatch::landed_on(Tick tick, const ShowState& show) {
  const FineTick now = show.clock.time_at(tick);
  if (std::exchange(seeks_, show.seeks) != show.seeks) {
    reached_ = now;
    has_given_reached_ = false;
  }
  std::vector<TimedCue> landed;
  const bool is_moving = show.clock.is_running && show.clock.signed_time_at(tick) >= 0;
  if (is_moving || now > reached_) {
    const std::vector<TimedCue>& all = show.script->cues();
    auto cue = has_given_reached_ ? std::ranges::upper_bound(all, reached_, {}, &TimedCue::time)
                                  : std::ranges::lower_bound(all, reached_, {}, &TimedCue::time);
    for (; cue != all.end() && cue->time <= now; ++cue) {
      if (cue->cue->time()) landed.push_back(*cue);
    }
    reached_ = now;
    has_given_reached_ = true;
  }
  if (show.gos == gos_) return landed;
  for (const auto& [cue, firing] : show.cues->entries()) {
    if (firing && firing->go > gos_) landed.push_back({firing->time, cue});
  }
  gos_ = show.gos;
  return landed;
}

}  // namespace mocapd
