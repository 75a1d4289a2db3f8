#pragma once

#include <span>
#include <vector>

#include "stage/character.hpp"

namespace mocapd {

/// The cast from one tick on.
struct Scene {
  Tick from = 0;
  std::shared_ptr<const Cast> cast;
};

/// One character through the present and every scheduled change, so that the tick thread can land those by itself.
struct Track {
  struct Step {
    Tick from = 0;
    std::shared_ptr<const Character> character;  ///< Null while it is off the stage.
  };

  CharacterId id = 0;
  std::string name;
  std::vector<Step> steps;  ///< In the order of their ticks.

  /// Null while it is off the stage or has no rig. Real-time safe.
  const Playback* playback_at(Tick tick) const;
};

using TickPlan = std::vector<Track>;

/// `scenes` are in the order of their ticks. The first is the present, whatever its tick.
TickPlan plan_ticks(std::span<const Scene> scenes);

}  // namespace mocapd
