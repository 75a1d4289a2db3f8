#pragma once

// Playlists that are kept by name, each in a file of its own.

#include <filesystem>
#include <string>
#include <vector>

#include "timeline/playlist.hpp"

namespace mocapd {

/// Throws InputError for a bad name, or StorageError.
void save_playlist(const std::filesystem::path& folder, const std::string& name, const Playlist& playlist);

/// Throws InputError.
Playlist load_playlist(const std::filesystem::path& folder, const std::string& name);

/// In order.
std::vector<std::string> saved_playlist_names(const std::filesystem::path& folder);

}  // namespace mocapd
