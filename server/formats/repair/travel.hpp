#pragma once

// A cycle that is made in place slides its planted feet backwards, at the speed that the figure should have.

#include "formats/repair/survey.hpp"

namespace mocapd {

/// Whether the body stays where it is while its planted feet slide steadily one way.
/// `survey` must have all but what it says of travel.
bool looks_in_place(const Clip& clip, const Survey& survey);

/// Moves the figure along the ground so that its planted feet stay still. It keeps its speed while it is in the air.
void add_travel_from_feet(Clip& clip, const Survey& survey);

}  // namespace mocapd
