#pragma once

#include <filesystem>

#include "stage/stage.hpp"
#include "stage/stage_config.hpp"

namespace mocapd {

/// Paths in the text are relative to `folder`. Throws InputError with the JSON path at fault.
StageConfig read_stage_config(const Source& source, const std::filesystem::path& folder);

/// Reads a stage file, loads its library and compiles its playlists.
/// Whatever is wrong with any of them throws InputError with the file, the line and the JSON path.
Stage load_stage(const std::filesystem::path& path);

}  // namespace mocapd
