#pragma once

#include "formats/performance.hpp"
#include "stage/character.hpp"

namespace mocapd {

/// The first `seconds` of a timeline, one frame a tick, exactly as the tick thread evaluates it.
Performance perform(std::shared_ptr<const Timeline> timeline, const Placement& base, const Skeleton& skeleton,
                    TickRate rate, double seconds);

/// A character's playlist from its start and its `place`, with an `until_next` item played once. One pass by default.
Performance perform_playlist(const Character& character, TickRate rate, std::optional<double> seconds);

/// The figure, as a frame for a file.
void copy_to_frame(const Figure& figure, PerformedFrame& frame);

}  // namespace mocapd
