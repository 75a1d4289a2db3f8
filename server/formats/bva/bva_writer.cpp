#include "formats/bva/bva_writer.hpp"

#include <fmt/format.h>

#include "motion/euler.hpp"
#include "motion/segment_shape.hpp"
#include "motion/units.hpp"

namespace mocapd {
namespace {

/// The file goes segment by segment, and frames are made with all their segments. So the frames are gone through once
/// for each group of segments that this many rows can hold.
constexpr std::size_t kRowsInMemory = 1'000'000;

struct Row {
  glm::dvec3 position;
  Quat rotation;
  Vec3 scale;
};

void write_segment(const Performance& performance, const std::string& name, std::span<const Row> rows,
                   const Sink& sink) {
  const std::string_view length = bva_label(performance.metres_per_unit);
  const bool own_scales = !performance.skeleton.scale_label.empty();
  sink(fmt::format("Segment:\t{}\nFrames:\t{}\nFrame Time:\t{}\n", name, performance.frames,
                   frame_time_text(performance.rate)));
  sink("XTRAN\tYTRAN\tZTRAN\tXROT\tYROT\tZROT\tXSCALE\tYSCALE\tZSCALE\n");
  sink(fmt::format("{0}\t{0}\t{0}\tDEGREES\tDEGREES\tDEGREES\t{1}\t{1}\t{1}\n", length,
                   own_scales ? performance.skeleton.scale_label : length));

  NumberLine line(performance.skeleton, '\t');
  glm::dvec3 zxy(0);
  for (const Row& row : rows) {
    zxy = to_euler_near(row.rotation, kZxy, zxy);
    line.lengths(row.position).degrees(to_degrees(zxy[1])).degrees(to_degrees(zxy[2])).degrees(to_degrees(zxy[0]));
    for (int axis = 0; axis < 3; ++axis) line.exactly(row.scale[axis]);
    sink(line.take() + '\n');
  }
}

}  // namespace

void write_bva(const Performance& performance, const Sink& sink) {
  const Skeleton& skeleton = performance.skeleton;
  const std::vector<Vec3> lengths = segment_scales(skeleton);
  const std::size_t group = std::max<std::size_t>(kRowsInMemory / performance.frames, 1);
  Pose world(skeleton.size());
  for (JointIndex first = 0; first < skeleton.size(); first += group) {
    const JointIndex end = std::min(first + group, skeleton.size());
    std::vector<Row> rows((end - first) * performance.frames);
    const auto rows_of = [&](JointIndex joint) {
      return std::span(rows).subspan((joint - first) * performance.frames, performance.frames);
    };
    performance.for_each_frame([&](std::size_t index, const PerformedFrame& frame) {
      to_world(skeleton, frame.pose, world);
      for (JointIndex joint = first; joint < end; ++joint) {
        const Vec3 scale = skeleton.scale_label.empty() ? lengths[joint] : frame.scales[joint];
        rows_of(joint)[index] = {glm::dvec3(world.positions[joint]) + frame.origin, world.rotations[joint], scale};
      }
    });
    for (JointIndex joint = first; joint < end; ++joint) {
      write_segment(performance, skeleton[joint].name, rows_of(joint), sink);
    }
  }
}

std::vector<std::string> bva_warnings(const Performance& performance) {
  std::vector<std::string> warnings;
  if (performance.up != kYUp) {
    warnings.push_back(
        fmt::format("it is {} up, and readers of BVA expect Y up; --up y turns it", performance.up.name()));
  }
  if (!performance.metres_per_unit) {
    warnings.emplace_back("the clip does not state its unit, so lengths are labelled UNITS; --units in gives inches");
  }
  return warnings;
}

}  // namespace mocapd
