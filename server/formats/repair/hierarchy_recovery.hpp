#pragma once

#include <string>
#include <vector>

#include "motion/clip.hpp"

namespace mocapd {

/// Segments that move in the world, with nothing to say how they are joined.
struct LooseSegments {
  struct Segment {
    std::string name;
    std::vector<Transform> world;  ///< For each frame.
    std::vector<Vec3> scales;      ///< For each frame.
  };

  std::vector<Segment> segments;  ///< At least one, all with the same number of frames.
  double rate = 1;
  std::string scale_label;
};

struct RecoveredClip {
  Clip clip;
  std::size_t unattached = 0;  ///< Segments that are fixed to none, and hang from the root by position channels.
};

/// Finds each segment's parent: the one in whose frame its origin stays still. The world poses are kept exactly.
RecoveredClip recover_hierarchy(const LooseSegments& loose);

}  // namespace mocapd
