#pragma once

#include "stage/stage.hpp"

namespace mocapd {

/// Reads a stage file, loads the clips that it names, compiles its playlists and checks its cues. Clips that `earlier`
/// has are not read again. Whatever is wrong throws InputError or InputErrors, with the file, the line and the JSON
/// path.
Stage load_stage(const std::filesystem::path& path, CueRunner run_cue, const Shard& shard = {},
                 const Library* earlier = nullptr, const std::stop_token& stop = {});

}  // namespace mocapd
