#pragma once

// From a BVH file's rows to tracks, on all cores.

#include <optional>
#include <span>

#include "formats/bvh/bvh_hierarchy.hpp"
#include "motion/tracks.hpp"

namespace mocapd {

/// From a table with at least one row.
Tracks decode_rows(const BvhHierarchy& hierarchy, std::span<const float> rows);

/// Straight from the text after `offset`, with no table in between. This is the quick way for nearly every file.
/// It gives nothing unless that text is exactly `frames` lines, each one whole row, so it never has cause to warn.
std::optional<Tracks> read_tidy_rows(const Source& source, std::size_t offset, const BvhHierarchy& hierarchy,
                                     std::size_t frames);

}  // namespace mocapd
