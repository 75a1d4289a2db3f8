#pragma once

#include "stage/cues/show_state.hpp"

namespace mocapd {

/// The characters on one tick, and the time at which their programs are evaluated there.
struct ShownCast {
  Cast cast;
  ProgramTime now;
};

/// All that a change can alter. It says what is shown on every tick until the next change. It is a value.
struct StageState {
  Cast cast;  ///< With a show, as the characters open. That is what direct edits change, and what is saved.
  std::optional<ShowState> show;

  std::optional<ShowClock> clock() const { return show ? std::optional(show->clock) : std::nullopt; }

  /// It may have to solve cues.
  ShownCast at(Tick tick) const {
    const ProgramTime now(tick, clock());
    return {show ? show->remaining->cast_at(now.time) : cast, now};
  }
};

inline constexpr std::string_view kNoShow =
    R"(the stage has no show; give its file a "show" section, or give show.set some cues)";

/// Whether the two have the same show or both have none, however timecode has slewed its clock.
inline bool have_same_show(const StageState& a, const StageState& b) {
  return a.show && b.show ? a.show->is_same_but_for_slewing(*b.show) : !a.show && !b.show;
}

}  // namespace mocapd
