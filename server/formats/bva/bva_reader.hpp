#pragma once

#include "formats/clip_file.hpp"

namespace mocapd {

ClipFile read_bva(const Source& source, const ReadOptions& options);

}  // namespace mocapd
