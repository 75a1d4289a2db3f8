#include "formats/obj/obj_writer.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "motion/segment_shape.hpp"
#include "motion/units.hpp"

namespace mocapd {
namespace {

/// Corner n has the high X if bit 0 of n is set, the high Y for bit 1 and the high Z for bit 2.
/// Each face goes anticlockwise, seen from outside.
constexpr std::array<std::array<std::size_t, 4>, 6> kFaces = {
    {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}};
constexpr std::size_t kCorners = 8;

/// In this format a space ends a name, `#` starts a comment and a backslash joins two lines.
std::string object_name(std::string name) {
  std::ranges::replace_if(
      name, [](char c) { return c == ' ' || c == '\t' || c == '#' || c == '\\'; }, '_');
  return name;
}

}  // namespace

void write_obj(const Performance& performance, const Sink& sink) {
  const Skeleton& skeleton = performance.skeleton;
  const std::vector<SegmentShape> shapes = segment_shapes(skeleton);
  NumberLine line(skeleton, ' ');
  const auto vertex = [&](const Vec3& point) { sink("v " + line.lengths(point).take() + '\n'); };

  sink(fmt::format("# Each segment's box and bone, with its pivot at the origin. Lengths are {}.\n",
                   bva_label(performance.metres_per_unit)));
  for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
    const SegmentShape& shape = shapes[joint];
    const std::size_t first = joint * (kCorners + 2) + 1;
    sink("o " + object_name(skeleton[joint].name) + '\n');
    for (std::size_t corner = 0; corner < kCorners; ++corner) {
      vertex(glm::mix(shape.low, shape.high, glm::bvec3((corner & 1U) != 0, (corner & 2U) != 0, (corner & 4U) != 0)));
    }
    vertex(Vec3(0));
    vertex(shape.bone);
    for (const auto& [a, b, c, d] : kFaces) {
      sink(fmt::format("f {} {} {} {}\n", first + a, first + b, first + c, first + d));
    }
    sink(fmt::format("l {} {}\n", first + kCorners, first + kCorners + 1));
  }
}

}  // namespace mocapd
