#pragma once

#include <memory>

#include "program/body.hpp"
#include "program/show_clock.hpp"
#include "support/persistent_map.hpp"
#include "timeline/playback/playback.hpp"

namespace mocapd {

/// All that moves one character. It is an immutable value: a change makes a new one.
struct Program {
  /// `base` gives it its rig.
  explicit Program(Playback playback) : rig(playback.timeline().shown_rig()), base(std::move(playback)) {}

  std::shared_ptr<const Rig> rig;
  Playback base;
};

/// Of each character that has a rig.
using Programs = PersistentMap<CharacterId, std::shared_ptr<const Program>>;

/// The figure at one time, on the rig as its file has it. The tick, the recorder, `render` and previews all call this,
/// so they cannot disagree. `figure` must have been made for the rig's skeleton. It is real-time safe once the
/// program's blends have been solved.
void evaluate(const Program& program, FineTick time, Figure& figure);

// What frames and queries say beside the pose. Both are real-time safe.
PlaybackStatus status_of(const Program& program, const ProgramTime& now);
inline std::uint32_t jumps_of(const Program& program, const ProgramTime& now) {
  return program.base.jumps() + now.jumps;
}

}  // namespace mocapd
