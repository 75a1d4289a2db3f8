#pragma once

// Paths that come from a request or from a file's content, and must not lead out of their folder.

#include <filesystem>
#include <string>

namespace mocapd {

/// Whether `path` is `folder` or below it, once every link and `..` in both has been followed.
bool is_inside(const std::filesystem::path& path, const std::filesystem::path& folder);

/// The file `name` in `folder`. Throws InputError unless that is a plain name, and neither it nor `folder` is a link.
std::filesystem::path file_named(const std::filesystem::path& folder, const std::string& name);

/// Makes it and its parents if they are missing. Throws StorageError.
void make_folder(const std::filesystem::path& folder);

}  // namespace mocapd
