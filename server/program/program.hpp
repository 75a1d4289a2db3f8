#pragma once

#include <memory>

#include "program/body.hpp"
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

/// The figure on one tick, on the rig as its file has it. The tick, the recorder, `render` and previews all call this,
/// so they cannot disagree. Real-time safe; `figure` must have been made for the rig's skeleton.
void evaluate(const Program& program, Tick tick, Figure& figure);

}  // namespace mocapd
