#pragma once

#include "formats/clip_file.hpp"

namespace mocapd {

ClipFile read_bvh(const Source& source, const ReadOptions& options);

}  // namespace mocapd
