#pragma once

#include <span>

#include "config/character_settings.hpp"
#include "config/shard.hpp"

namespace mocapd {

/// The characters that settings with a `count` stand for. Without one, that is the settings themselves.
/// Those of other shards are left out. Throws InputError if one of the rest looks at or faces another shard's.
std::vector<CharacterSettings> copies_of(const CharacterSettings& settings, std::optional<std::size_t> count,
                                         const Shard& shard);

/// Whether that would give any.
bool has_any_copy(const std::string& name, std::optional<std::size_t> count, const Shard& shard);

/// Gives a wanderer that has no place one in its area, clear of those `taken`, and adds it to them.
/// Throws InputError, with the path `wander.area`, if there is no room.
void place_wanderer(CharacterSettings& settings, std::vector<GroundPoint>& taken);

}  // namespace mocapd
