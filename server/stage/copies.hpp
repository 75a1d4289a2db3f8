#pragma once

#include <span>

#include "config/character_settings.hpp"

namespace mocapd {

/// The characters that settings with a `count` stand for. Without one, that is the settings themselves.
std::vector<CharacterSettings> copies_of(const CharacterSettings& settings, std::optional<std::size_t> count);

/// Gives a wanderer that has no place one in its area, clear of those `taken`, and adds it to them.
/// Throws InputError, with the path `wander.area`, if there is no room.
void place_wanderer(CharacterSettings& settings, std::vector<GroundPoint>& taken);

}  // namespace mocapd
