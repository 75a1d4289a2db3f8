#pragma once

// A character's settings to and from JSON, as the stage file, the control port and the saved state have them.

#include "config/character_settings.hpp"
#include "json/field.hpp"

namespace mocapd {

inline constexpr double kFurthestPlace = 1e9;  ///< Metres.
inline constexpr double kWidestYaw = 3600;     ///< Degrees.

/// Reads `rig`, `place`, `autoplay` and `rename`. The name and the playlist take different forms in each of the three.
CharacterSettings read_character_settings(const Field& object, std::string name);

/// As a stage file would have them.
OrderedJson to_saved_json(const CharacterSettings& settings);

}  // namespace mocapd
