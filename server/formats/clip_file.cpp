#include "formats/clip_file.hpp"

#include <algorithm>

#include "formats/bva_reader.hpp"
#include "formats/bvh_reader.hpp"
#include "formats/limits.hpp"
#include "formats/scanner.hpp"
#include "support/text.hpp"

namespace mocapd {

bool is_clip_path(const std::filesystem::path& path) {
  const std::string extension = to_lower(path.extension().string());
  return extension == ".bvh" || extension == ".bva" || extension == ".vpm";
}

ClipFile read_clip(const Source& source, const ReadOptions& options) {
  Scanner scanner(source);
  if (scanner.accept("Segment")) return read_bva(source, options);
  if (scanner.accept("HIERARCHY") || scanner.accept("ROOT")) return read_bvh(source, options);
  scanner.fail_expecting(R"("HIERARCHY", which starts a BVH file, or "Segment:", which starts a BVA file)");
}

ClipFile read_clip_file(const std::filesystem::path& path, const ReadOptions& options) {
  return read_clip(TextFile(path, limits::kClipFileBytes).source(), options);
}

ChannelRange measure_range(JointIndex joint, Channel channel, std::span<const float> rows, std::size_t width,
                           std::size_t column) {
  ChannelRange range{joint, channel, rows[column], rows[column]};
  double unwrapped = rows[column];
  double least = unwrapped;
  double most = unwrapped;
  for (std::size_t at = width + column; at < rows.size(); at += width) {
    range.low = std::min(range.low, rows[at]);
    range.high = std::max(range.high, rows[at]);
    const double step = double{rows[at]} - rows[at - width];
    unwrapped += std::abs(step) > 180 ? std::remainder(step, 360) : step;
    least = std::min(least, unwrapped);
    most = std::max(most, unwrapped);
  }
  range.unwrapped = static_cast<float>(most - least);
  return range;
}

}  // namespace mocapd
