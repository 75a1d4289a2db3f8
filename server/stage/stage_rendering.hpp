#pragma once

#include <set>

#include "formats/performance.hpp"
#include "stage/stage_state.hpp"

namespace mocapd {

/// One character's motion, on its way to a file.
struct CharacterPerformance {
  std::string character;
  Performance performance;
  bool is_always_on = true;       ///< If not, it holds its first pose until it comes on, and its last once it has gone.
  std::set<std::string> signals;  ///< See signals_of.
};

/// The inputs and targets that a character follows, each as a message would name it.
std::set<std::string> signals_of(const Character& character);

/// Each character that ever has a rig, over the same length of time, in the order in which they come on.
///
/// A show plays its script, and lasts by default until its last cue has landed and every playlist has then ended its
/// pass. Without a show each plays as perform_playlist has it, and the length is by default the longest pass.
std::vector<CharacterPerformance> perform_stage(const StageState& opening, TickRate rate,
                                                std::optional<Seconds> length);

/// A character's playlist from its start and its `place`, with an `until_next` item played once. One pass by default,
/// or a minute of wandering. The character must have a rig, and is one of `cast`. Throws Cancelled.
Performance perform_playlist(const Character& character, const Cast& cast, TickRate rate, std::optional<Seconds> length,
                             const std::stop_token& stop = {});

}  // namespace mocapd
