#include "formats/bvh/bvh_writer.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/text/channel_rows.hpp"
#include "motion/channels.hpp"
#include "motion/segment_shape.hpp"
#include "motion/units.hpp"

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

std::vector<std::string> bvh_warnings(const Skeleton& skeleton) {
  std::vector<std::string> warnings;
  if (std::ranges::count(skeleton.joints, kNoJoint, &Joint::parent) > 1) {
    warnings.emplace_back("it has several roots, which few other programs read");
  }
  if (std::ranges::any_of(skeleton.joints,
                          [](const Joint& joint) { return joint.name.find_first_of(" \t") != std::string::npos; })) {
    warnings.emplace_back("some joint names have spaces, which assimp does not read; --plain-names replaces them");
  }
  // Scale values that are lengths are those of the bones, which the offsets and end sites keep.
  if (const std::string& label = skeleton.scale_label; !label.empty() && !metres_in(label) && label != bva_label({})) {
    warnings.push_back(fmt::format("BVH has no place for the scale values ({}), so they are left out", label));
  }
  return warnings;
}

}  // namespace mocapd
