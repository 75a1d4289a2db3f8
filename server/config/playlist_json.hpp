#pragma once

// Playlists to and from JSON, as both the stage file and the control port have them.

#include "json/field.hpp"
#include "timeline/timeline.hpp"

namespace mocapd {

Item read_item(const Field& field);

/// `item` with the fields that `changes` gives. A null gives a field its default.
Item updated_item(const Item& item, const Field& changes);

std::vector<Item> read_items(const Field& items);

/// Reads `loop`, `in_place` and `within` from an object, and leaves alone those that are absent.
void read_playlist_options(const Field& object, Playlist& playlist);

/// The playlist with every default filled in, and with what compiling made of each item.
/// An empty playlist needs no timeline.
OrderedJson to_json(const Playlist& playlist, const Timeline* timeline);

/// The playlist as a stage file would have it: no ids, and no field that has its default.
OrderedJson to_saved_json(const Playlist& playlist);

}  // namespace mocapd
