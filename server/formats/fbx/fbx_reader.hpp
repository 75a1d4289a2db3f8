#pragma once

#include "formats/clip_file.hpp"

namespace mocapd {

/// Has the program mocapd-import turn the file into glTF, and reads that. Whatever assimp does with a damaged file so
/// happens to another process. Throws InputError, or Cancelled on `options.stop`.
ClipFile read_fbx(const std::filesystem::path& path, std::string_view bytes, const ReadOptions& options);

}  // namespace mocapd
