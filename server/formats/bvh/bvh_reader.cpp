#include "formats/bvh/bvh_reader.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "formats/bvh/bvh_hierarchy.hpp"
#include "formats/bvh/bvh_rows.hpp"
#include "formats/text/frame_table.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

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

  ClipFile file{.clip = {hierarchy.skeleton, header.rate}, .format = "bvh", .claimed_frames = header.frames};
  Tracks& tracks = file.clip.tracks;
  if (std::optional<Tracks> tidy =
          options.ranges ? std::nullopt : read_tidy_rows(source, scanner.offset(), hierarchy, header.frames)) {
    tracks = std::move(*tidy);
    file.warnings = scanner.take_warnings();
    return file;
  }

  std::vector<bool> is_angle;
  is_angle.reserve(width);
  for (const BvhColumn& column : hierarchy.columns) is_angle.push_back(column.channel && is_rotation(*column.channel));
  if (width == 0 && scanner.skip_space()) scanner.fail_expecting("the end of the file, since no joint has a channel");
  const std::vector<float> rows =
      width > 0 ? read_rows(scanner, header, is_angle, hierarchy.skeleton.size()) : std::vector<float>();

  if (rows.empty()) {
    scanner.warn(header.offset, "there is no motion, so the clip is the rest pose alone");
    tracks = Tracks(hierarchy.skeleton, 1);
    tracks.write(0, rest_pose(hierarchy.skeleton));
  } else {
    tracks = decode_rows(hierarchy, rows);
    warn_of_scaling(scanner, header, hierarchy, rows);
  }

  for (std::size_t column = 0; options.ranges && !rows.empty() && column < width; ++column) {
    const auto& [joint, channel] = hierarchy.columns[column];
    if (is_angle[column]) file.angles.emplace_back(joint, *channel, rows, width, column);
  }
  file.warnings = scanner.take_warnings();
  file.is_cut_short = rows.empty() || scanner.is_cut_short();
  return file;
}

}  // namespace mocapd
