#pragma once

#include <filesystem>

#include "stage/stage.hpp"

namespace mocapd {

/// Paths in the document are relative to `folder`. Throws InputError with the JSON path at fault.
StageConfig read_stage_config(const Json& document, const std::filesystem::path& folder);

/// Reads a stage file, loads its library and compiles its playlists. Clips that `earlier` has are not read again.
/// Whatever is wrong with any of them throws InputError with the file, the line and the JSON path.
Stage load_stage(const std::filesystem::path& path, const Library* earlier = nullptr);

}  // namespace mocapd
