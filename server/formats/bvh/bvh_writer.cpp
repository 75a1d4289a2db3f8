#include <fmt/format.h>

#include "formats/text/channel_rows.hpp"
#include "formats/writers.hpp"
#include "motion/channels.hpp"
#include "motion/segment_shape.hpp"

namespace mocapd {
namespace {

/// Other programs need three rotations or all six channels on a joint, an End Site on a leaf, and a root that can move.
Skeleton portable(Skeleton skeleton) {
  const std::vector<SegmentShape> shapes = segment_shapes(skeleton);
  const std::vector<std::vector<JointIndex>> children = skeleton.children();
  for (JointIndex index = 0; index < skeleton.size(); ++index) {
    Joint& joint = skeleton[index];
    if (joint.is_translated() || joint.parent == kNoJoint) gain_channels(joint, kPositionChannels);
    gain_channels(joint, kRotationChannels);
    if (children[index].empty() && !joint.end_site) joint.end_site = shapes[index].bone;
  }
  return skeleton;
}

/// Joints are in depth-first order, so each one closes those that are open below its parent.
void write_hierarchy(const Skeleton& skeleton, NumberLine& line, const Sink& sink) {
  std::vector<JointIndex> open;
  const auto put = [&](const std::string& text) { sink(std::string(open.size(), '\t') + text + '\n'); };
  const auto close_down_to = [&](JointIndex parent) {
    while (!open.empty() && open.back() != parent) {
      if (const std::optional<Vec3>& tip = skeleton[open.back()].end_site) {
        for (const std::string& text :
             {std::string("End Site"), std::string("{"), "\tOFFSET " + line.lengths(*tip).take(), std::string("}")}) {
          put(text);
        }
      }
      open.pop_back();
      put("}");
    }
  };

  put("HIERARCHY");
  for (JointIndex index = 0; index < skeleton.size(); ++index) {
    const Joint& joint = skeleton[index];
    close_down_to(joint.parent);
    put((joint.parent == kNoJoint ? "ROOT " : "JOINT ") + joint.name);
    put("{");
    open.push_back(index);
    put("OFFSET " + line.lengths(joint.offset).take());
    std::string channels = fmt::format("CHANNELS {}", joint.channels.size());
    for (const Channel channel : joint.channels) channels += fmt::format(" {}", name_of(channel));
    put(channels);
  }
  close_down_to(kNoJoint);
}

}  // namespace

void write_bvh(const Performance& performance, const Sink& sink) {
  const Skeleton skeleton = portable(performance.skeleton);
  NumberLine line(skeleton, ' ');
  write_hierarchy(skeleton, line, sink);
  sink(fmt::format("MOTION\nFrames: {}\nFrame Time: {}\n", performance.frames, frame_time_text(performance.rate)));
  for_each_channel_row(
      performance, skeleton, line, [](std::size_t) {}, [&] { sink(line.take() + '\n'); });
}

}  // namespace mocapd
