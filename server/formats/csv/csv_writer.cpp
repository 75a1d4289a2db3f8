#include "formats/csv/csv_writer.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/text/channel_rows.hpp"

namespace mocapd {
namespace {

/// A spreadsheet runs a cell that starts as a formula does, even in quotes. An apostrophe makes it text.
std::string text_cell(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string cell = "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

std::string header_of(const Skeleton& skeleton, CsvColumns columns) {
  std::string header = "frame,time";
  for (const Joint& joint : skeleton.joints) {
    const auto add = [&](std::string_view what) { header += ',' + text_cell(fmt::format("{}.{}", joint.name, what)); };
    if (columns == CsvColumns::Positions) {
      for (const char* axis : {"x", "y", "z"}) add(axis);
    } else {
      for (const Channel channel : joint.channels) add(name_of(channel));
    }
  }
  // Without a byte order mark, Excel reads UTF-8 in the system's code page.
  const bool is_ascii = std::ranges::all_of(header, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
  return (is_ascii ? "" : "\xEF\xBB\xBF") + header + '\n';
}

}  // namespace

void write_csv(const Performance& performance, CsvColumns columns, const Sink& sink) {
  const Skeleton& skeleton = performance.skeleton;
  sink(header_of(skeleton, columns));
  NumberLine line(skeleton, ',');
  const auto begin = [&](std::size_t frame) {
    line.number(static_cast<double>(frame), 0).number(static_cast<double>(frame) / performance.rate, 7);
  };
  const auto end = [&] { sink(line.take() + '\n'); };
  if (columns == CsvColumns::Channels) return for_each_channel_row(performance, skeleton, line, begin, end);

  Pose world(skeleton.size());
  performance.for_each_frame([&](std::size_t index, const PerformedFrame& frame) {
    to_world(skeleton, frame.pose, world);
    begin(index);
    for (const Vec3& position : world.positions) line.lengths(glm::dvec3(position) + frame.origin);
    end();
  });
}

}  // namespace mocapd
