#pragma once

#include <span>
#include <vector>

#include "motion/skeleton.hpp"

namespace mocapd {

/// The least and greatest value of a rotation channel, in degrees.
struct ChannelRange {
  JointIndex joint = 0;
  Channel channel = Channel::Xrotation;
  float low = 0;
  float high = 0;
  float unwrapped = 0;  ///< The width of the range once jumps of a whole turn are taken out.
};

/// One of a file's own rotation channels, as the file stores it.
struct ChannelAngles {
  JointIndex joint = 0;
  Channel channel = Channel::Xrotation;
  std::vector<float> degrees;  ///< One for each frame, of which there is at least one.

  /// Takes one column of a table.
  ChannelAngles(JointIndex of_joint, Channel of_channel, std::span<const float> rows, std::size_t width,
                std::size_t column);

  /// Leaves out the frames before `first_frame`.
  ChannelRange range_from(std::size_t first_frame) const;
};

}  // namespace mocapd
