#include "formats/bvh_reader.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "formats/bvh_hierarchy.hpp"
#include "formats/frame_table.hpp"
#include "motion/kernels.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr std::size_t kFramesATask = 4096;

/// Turns rows of channel values into tracks.
class RowDecoder {
 public:
  RowDecoder(const BvhHierarchy& hierarchy, std::span<const JointIndex> translated)
      : joints_(hierarchy.skeleton.size()),
        width_(hierarchy.columns.size()),
        axes_(9 * joints_ + kernels::kRowPadding) {
    for (const JointIndex joint : translated) offsets_.push_back(hierarchy.skeleton[joint].offset);
    std::vector<std::size_t> rotations_seen(joints_);
    for (std::size_t column = 0; column < width_; ++column) {
      const auto& [joint, channel] = hierarchy.columns[column];
      if (!channel) continue;
      if (is_rotation(*channel)) {
        const std::size_t n = rotations_seen[joint]++;
        angles_.push_back({column, n * joints_ + joint});
        axes_[(3 * n + static_cast<std::size_t>(axis_of(*channel))) * joints_ + joint] = 1;
      } else {
        const auto track = static_cast<std::size_t>(std::ranges::lower_bound(translated, joint) - translated.begin());
        lengths_.push_back({column, track, axis_of(*channel)});
      }
    }
  }

  void decode(std::span<const float> rows, std::size_t first, std::size_t end, Tracks& tracks) const {
    std::vector<float> degrees(3 * joints_ + kernels::kRowPadding);
    for (std::size_t frame = first; frame < end; ++frame) {
      const std::span<const float> row = rows.subspan(frame * width_, width_);
      for (const Route& angle : angles_) degrees[angle.slot] = row[angle.column];
      kernels::compose_rotations(degrees.data(), axes_.data(), joints_, tracks.rotation_rows(frame));

      const std::span<Vec3> positions = tracks.positions(frame);
      std::ranges::copy(offsets_, positions.begin());
      for (const Route& length : lengths_) positions[length.slot][length.axis] = row[length.column];
    }
  }

 private:
  struct Route {
    std::size_t column = 0;
    std::size_t slot = 0;
    int axis = 0;
  };

  std::size_t joints_;
  std::size_t width_;
  std::vector<float> axes_;
  std::vector<Vec3> offsets_;
  std::vector<Route> angles_;
  std::vector<Route> lengths_;
};

void warn_of_scaling(Scanner& scanner, const FrameHeader& header, const BvhHierarchy& hierarchy,
                     std::span<const float> rows) {
  const std::size_t width = hierarchy.columns.size();
  for (std::size_t column = 0; column < width; ++column) {
    if (hierarchy.columns[column].channel) continue;
    for (std::size_t at = column; at < rows.size(); at += width) {
      if (std::abs(rows[at] - 1) < 1e-4F) continue;
      const std::string& name = hierarchy.skeleton[hierarchy.columns[column].joint].name;
      return scanner.warn(header.offset,
                          fmt::format("scale channels are ignored, and those of {} are not all 1", in_quotes(name)));
    }
  }
}

}  // namespace

ClipFile read_bvh(const Source& source, const ReadOptions& options) {
  Scanner scanner(source);
  const BvhHierarchy hierarchy = read_bvh_hierarchy(scanner);
  const FrameHeader header = read_frame_header(scanner, hierarchy.skeleton.size());
  const std::size_t width = hierarchy.columns.size();

  std::vector<bool> is_angle;
  is_angle.reserve(width);
  for (const BvhColumn& column : hierarchy.columns) is_angle.push_back(column.channel && is_rotation(*column.channel));
  if (width == 0 && scanner.skip_space()) scanner.fail_expecting("the end of the file, since no joint has a channel");
  const std::vector<float> rows =
      width > 0 ? read_rows(scanner, header, is_angle, hierarchy.skeleton.size()) : std::vector<float>();

  ClipFile file{.clip = {hierarchy.skeleton, header.rate}, .format = "bvh"};
  Tracks& tracks = file.clip.tracks;
  if (rows.empty()) {
    scanner.warn(header.offset, "there is no motion, so the clip is the rest pose alone");
    tracks = Tracks(hierarchy.skeleton, 1);
    tracks.write(0, rest_pose(hierarchy.skeleton));
  } else {
    const std::size_t frames = rows.size() / width;
    tracks = Tracks(hierarchy.skeleton, frames);
    const RowDecoder decoder(hierarchy, tracks.translated());
    parallel_for((frames + kFramesATask - 1) / kFramesATask, [&](std::size_t task) {
      decoder.decode(rows, task * kFramesATask, std::min(frames, (task + 1) * kFramesATask), tracks);
    });
    warn_of_scaling(scanner, header, hierarchy, rows);
  }

  for (std::size_t column = 0; options.ranges && !rows.empty() && column < width; ++column) {
    const auto& [joint, channel] = hierarchy.columns[column];
    if (is_angle[column]) file.ranges.push_back(measure_range(joint, *channel, rows, width, column));
  }
  file.warnings = scanner.take_warnings();
  return file;
}

}  // namespace mocapd
