#pragma once

// A character's settings to and from JSON, as the stage file, the control port and the saved state have them.

#include "config/character_settings.hpp"
#include "json/field_table.hpp"

namespace mocapd {

inline constexpr double kFurthestPlace = 1e9;  ///< Metres.
inline constexpr double kWidestYaw = 3600;     ///< Degrees.

const FieldTable<Place>& place_fields();

/// All but the name and the playlist, which take different forms in each of the three.
const FieldTable<CharacterSettings>& character_fields();

/// As a stage file would have them.
OrderedJson to_saved_json(const CharacterSettings& settings);
CharacterSettings read_saved_settings(const Field& object);

}  // namespace mocapd
