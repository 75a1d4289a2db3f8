#pragma once

#include "json/field.hpp"
#include "stage/draft.hpp"

namespace mocapd {

/// The index of the item whose id or label `name` holds, if the playlist has it.
std::optional<std::size_t> item_named(const Playlist& playlist, const Field& name);

/// The same, but it throws InputError if there is none.
std::size_t find_item(const Playlist& playlist, const Field& name);

/// Runs `ops` on `playlist`, and makes the result the character's. Returns the ids of the items that were inserted.
/// Throws InputError, with the path of the op at fault even if only compiling finds it.
std::vector<ItemId> apply_ops(Draft& draft, CharacterId character, Playlist playlist, const Field& ops);

}  // namespace mocapd
