#pragma once

// A mark that faces a character faces the point where that one will be, as far as that is known when it is planned.

#include "stage/cast.hpp"

namespace mocapd {

/// Where a character that has a rig stands at a time, beneath any pose that it holds.
Place place_at(const Character& character, FineTick time);

/// Gives the mark the point that it faces at `time`. One whose character is not there keeps any that it has.
/// Otherwise that throws InputError, with the path `face`, as it does if the character is `walker` itself.
void find_faced(Mark& mark, const Cast& cast, const std::string& walker, FineTick time);

/// When an item of a playlist ends that starts at `start`.
FineTick end_of_item(const Timeline& timeline, std::size_t item, FineTick start, TickRate rate);

}  // namespace mocapd
