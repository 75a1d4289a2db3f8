#pragma once

#include <memory>
#include <vector>

#include "program/aims/aim.hpp"
#include "program/body.hpp"
#include "program/layers/layer.hpp"
#include "program/show_clock.hpp"
#include "program/signals/live_walks.hpp"
#include "steering/crowd/wander.hpp"
#include "support/persistent_map.hpp"
#include "support/serial.hpp"
#include "timeline/playback/playback.hpp"

namespace mocapd {

/// All that moves one character: its playlist or its steering, then its layers in order, and then its aims. Once it is
/// shared it is immutable, and a change makes a new one.
struct Program {
  /// `base` gives it its rig.
  explicit Program(Playback playback) : rig(playback.timeline().shown_rig()), base(std::move(playback)) {}

  Serial serial;
  std::shared_ptr<const Rig> rig;
  std::vector<Layer> layers;
  std::vector<Aim> aims;  ///< In the order of their parts, each of which has one at most.
  Playback base;
  /// It has the names by which others aim at its joints. It is null unless it is a character's.
  std::shared_ptr<const Body> body;

  // Both of these may be null.
  std::shared_ptr<const Wander> wander;   ///< With one, it wanders whenever it is not steered otherwise.
  std::shared_ptr<LiveWalks> live_walks;  ///< It has them from when it is first steered live.

  /// Whether a performer, a target or a live walk has a say in its pose.
  bool reads_tapes() const;

  /// Gives the rig's skeleton the channels that are needed to express every pose that this can show.
  void add_channels(ChannelGains& gains) const;
};

/// The program of each character that has a rig. It is a value, and is cheap to copy.
struct Programs {
  // Both give null if there is none, and are real-time safe.
  const Program* find(CharacterId id) const {
    const std::shared_ptr<const Program>* program = by_id.find(id);
    return program ? program->get() : nullptr;
  }
  const Program* named(const std::string& name) const {
    const CharacterId* id = ids.find(name);
    return id ? find(*id) : nullptr;
  }

  PersistentMap<CharacterId, std::shared_ptr<const Program>> by_id;
  PersistentMap<std::string, CharacterId> ids;  ///< Of every character, by its name.
};

// What frames and queries say beside the pose. All are real-time safe.

/// Of a playback, on a clock that may be held.
inline PlaybackStatus as_shown(PlaybackStatus status, const ProgramTime& now) {
  if (now.is_held) status.state = PlayState::Paused;
  return status;
}
inline PlaybackStatus status_of(const Program& program, const ProgramTime& now) {
  return as_shown(program.base.status_at(now.time), now);
}
inline std::uint32_t jumps_of(const Program& program, const ProgramTime& now) {
  return program.base.jumps() + now.jumps;
}

}  // namespace mocapd
