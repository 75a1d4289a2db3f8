#pragma once

// Playlists that are kept by name, each in a file of its own.

#include <filesystem>
#include <string>
#include <vector>

#include "json/field.hpp"
#include "timeline/playlist.hpp"

namespace mocapd {

/// Throws InputError for a bad name, or StorageError.
void save_playlist(const std::filesystem::path& folder, const std::string& name, const Playlist& playlist);

/// Throws InputError.
Playlist load_playlist(const std::filesystem::path& folder, const std::string& name);

/// The same for a file that may be anywhere, and may be what `playlist.get` gave.
Playlist read_playlist_file(const std::filesystem::path& path);

/// Throws InputError if it is absent. `key` is the one in the stage file that gives it.
const std::filesystem::path& configured(const std::optional<std::filesystem::path>& folder, std::string_view key);

/// The name of the playlist, if the call is of `playlist.load`.
std::optional<std::string> playlist_loaded_by(const Field& call);

// These add to `playlists`, by name, each one that a call or a list of calls loads. They throw InputError.
void gather_playlists(std::string_view method, const Field& parameters,
                      const std::optional<std::filesystem::path>& folder, Json& playlists);
void gather_playlists(const Field& calls, const std::optional<std::filesystem::path>& folder, Json& playlists);

/// In order.
std::vector<std::string> saved_playlist_names(const std::filesystem::path& folder);

}  // namespace mocapd
