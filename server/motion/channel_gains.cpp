#include "motion/channel_gains.hpp"

#include <algorithm>

#include "motion/channels.hpp"

namespace mocapd {

void ChannelGains::gain(JointIndex joint, std::span<const Channel> wanted) {
  const Joint& now = skeleton()[joint];
  const bool has_all = std::ranges::all_of(wanted, [&](Channel channel) { return now.has(channel); });
  if (has_all && std::ranges::count_if(now.channels, is_rotation) != 2) return;
  if (!grown_) grown_ = start_;
  gain_channels((*grown_)[joint], wanted);
}

}  // namespace mocapd
