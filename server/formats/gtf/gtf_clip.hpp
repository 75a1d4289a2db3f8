#pragma once

// GTF files to and from clips.

#include "formats/clip_file.hpp"
#include "formats/gtf/gtf.hpp"
#include "formats/performance.hpp"

namespace mocapd {

/// Textures are read from beside `path`. A mesh with no skin gets one bone that never moves.
ClipFile clip_from_gtf(Gtf gtf, const std::filesystem::path& path);

/// With the performance's own model, or else a mannequin. `warnings` gains what the format cannot keep.
Gtf gtf_from(const Performance& performance, std::vector<std::string>& warnings);

}  // namespace mocapd
