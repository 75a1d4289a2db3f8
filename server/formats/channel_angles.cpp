#include "formats/channel_angles.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace mocapd {

ChannelAngles::ChannelAngles(JointIndex of_joint, Channel of_channel, std::span<const float> rows, std::size_t width,
                             std::size_t column)
    : joint(of_joint), channel(of_channel) {
  assert(column < rows.size());
  degrees.reserve(rows.size() / width);
  for (std::size_t at = column; at < rows.size(); at += width) degrees.push_back(rows[at]);
}

ChannelRange ChannelAngles::range_from(std::size_t first_frame) const {
  const std::span<const float> take = std::span(degrees).subspan(std::min(first_frame, degrees.size() - 1));
  double unwrapped = take.front();
  double least = unwrapped;
  double most = unwrapped;
  for (std::size_t frame = 1; frame < take.size(); ++frame) {
    const double step = double{take[frame]} - take[frame - 1];
    unwrapped += std::abs(step) > 180 ? std::remainder(step, 360) : step;
    least = std::min(least, unwrapped);
    most = std::max(most, unwrapped);
  }
  const auto [low, high] = std::ranges::minmax(take);
  return {joint, channel, low, high, static_cast<float>(most - least)};
}

}  // namespace mocapd
