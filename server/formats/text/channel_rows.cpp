#include "formats/text/channel_rows.hpp"

#include "motion/channels.hpp"

namespace mocapd {

void for_each_channel_row(const Performance& performance, const Skeleton& skeleton, NumberLine& line,
                          const std::function<void(std::size_t frame)>& begin, const std::function<void()>& end) {
  const ChannelLayout layout(skeleton);
  std::vector<double> row(layout.width());
  performance.for_each_frame([&](std::size_t index, const PerformedFrame& frame) {
    layout.continued_row(frame.pose, row);
    begin(index);
    auto value = row.begin();
    for (const Joint& joint : skeleton.joints) {
      for (const Channel channel : joint.channels) {
        if (is_rotation(channel)) {
          line.degrees(*value++);
        } else {
          line.length(*value++ + (joint.parent == kNoJoint ? frame.origin[axis_of(channel)] : 0));
        }
      }
    }
    end();
  });
}

}  // namespace mocapd
