#pragma once

#include <vector>

#include "motion/skeleton.hpp"

namespace mocapd {

/// What a rigger needs to see of a segment. All of it is in the frame of the segment's joint, which is its pivot.
struct SegmentShape {
  Vec3 bone{0};  ///< From the joint to the segment's far end.
  Vec3 low{0};   ///< One corner of its bounding box.
  Vec3 high{0};  ///< The opposite corner.
};

std::vector<SegmentShape> segment_shapes(const Skeleton& skeleton);

/// The scale of each segment of a rig that has no scale values of its own: the length of its bone. A tool would
/// collapse a segment whose scale is 0, so a bone of no length has a hundredth of the figure's reach.
std::vector<Vec3> segment_scales(const Skeleton& skeleton);

/// The longest way along the bones from one end of the figure to another. It is the same in any pose.
float longest_reach(const Skeleton& skeleton);

}  // namespace mocapd
