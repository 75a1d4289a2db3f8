#pragma once

#include <vector>

#include "library/library.hpp"
#include "timeline/playlist.hpp"

namespace mocapd {

/// The items that a resequence file cuts from `capture`, which the library knows as `clip_name`.
/// A fault, or a time outside the clip, throws InputError with the line and the valid range.
std::vector<Item> resequence(const Source& sequence, const std::shared_ptr<const Capture>& capture,
                             const std::string& clip_name);

}  // namespace mocapd
