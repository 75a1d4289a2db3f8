#pragma once

// Playlists to and from JSON, as the stage file, the control port and the saved state have them.

#include "json/field_table.hpp"
#include "timeline/timeline.hpp"

namespace mocapd {

/// What `playlist.get` adds to a playlist. They are accepted, so that its result can be pasted.
inline constexpr std::array<std::string_view, 3> kReportedPlaylistKeys = {"character", "revision", "duration"};

/// Every field of an item. A new one needs a member of Item, a line here and a row in docs/stage.md.
const FieldTable<Item>& item_fields();

/// What a playlist has beside its items.
const FieldTable<Playlist>& playlist_option_fields();

/// A list of items, as the definition `item`.
const ValueType<std::vector<Item>>& item_list();
ValueType<Item> item_type();

/// Throws InputError if any of the items that were read from a list is a mark.
void refuse_marks(const Field& list, std::span<const Item> items);

/// `item` with the fields that `changes` gives. A null gives a field its default.
Item updated_item(const Item& item, const Field& changes);

/// As a stage file would have it: with no ids, and no field of an item that has its default.
OrderedJson to_saved_json(const Playlist& playlist);
Playlist read_saved_playlist(const Field& object);

/// The playlist with every default filled in, and with what compiling made of each item.
/// An empty playlist needs no timeline.
OrderedJson to_json(const Playlist& playlist, const Timeline* timeline);

/// Of one of the items in that.
Schema compiled_item_schema();

}  // namespace mocapd
