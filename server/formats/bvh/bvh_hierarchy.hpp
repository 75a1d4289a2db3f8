#pragma once

#include <optional>
#include <vector>

#include "formats/text/scanner.hpp"
#include "motion/skeleton.hpp"

namespace mocapd {

/// What one number in each row of a BVH file is.
struct BvhColumn {
  JointIndex joint = 0;
  std::optional<Channel> channel;  ///< None for a scale channel.
};

struct BvhHierarchy {
  Skeleton skeleton;
  std::vector<BvhColumn> columns;
};

/// Reads from the start of a BVH file up to and including the word MOTION.
BvhHierarchy read_bvh_hierarchy(Scanner& scanner);

}  // namespace mocapd
