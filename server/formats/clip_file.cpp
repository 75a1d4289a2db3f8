#include "formats/clip_file.hpp"

#include <algorithm>

#include "formats/bva/bva_reader.hpp"
#include "formats/bvh/bvh_reader.hpp"
#include "formats/gltf/gltf.hpp"
#include "formats/gtf/gtf_clip.hpp"
#include "formats/limits.hpp"
#include "formats/text/scanner.hpp"
#include "motion/channels.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

/// For a format that has no angles of its own: those of the channels that its joints were given.
void measure_ranges(ClipFile& file) {
  const Clip& clip = file.clip;
  const ChannelLayout layout(clip.skeleton);
  std::vector<float> rows(clip.frames() * layout.width());
  for (std::size_t frame = 0; frame < clip.frames(); ++frame) {
    layout.wrapped_row(clip.pose_at_frame(frame), std::span(rows).subspan(frame * layout.width(), layout.width()));
  }
  std::size_t column = 0;
  for (JointIndex joint = 0; joint < clip.skeleton.size(); ++joint) {
    for (const Channel channel : clip.skeleton[joint].channels) {
      if (is_rotation(channel)) file.ranges.push_back(measure_range(joint, channel, rows, layout.width(), column));
      ++column;
    }
  }
}

void put_first(ClipFile& file, const std::string& animation, const std::string& file_name) {
  if (animation.empty() || animation == file.animation) return;
  std::vector<std::string> names = {file.animation};
  for (ClipFile& other : file.other_animations) {
    names.push_back(other.animation);
    if (other.animation != animation) continue;
    std::swap(file.clip, other.clip);
    return std::swap(file.animation, other.animation);
  }
  throw InputError(Fault::BadFile, file_name + " has no animation " + in_quotes(animation) +
                                       (file.animation.empty() ? "" : "; " + suggestion(animation, names)));
}

}  // namespace

bool is_clip_path(const std::filesystem::path& path) {
  const std::string extension = to_lower(path.extension().string());
  return extension == ".bvh" || extension == ".bva" || extension == ".vpm" || extension == ".gtf" ||
         extension == ".gltf" || extension == ".glb";
}

ClipFile read_clip(const Source& source, const ReadOptions& options) {
  Scanner scanner(source);
  if (scanner.accept("Segment")) return read_bva(source, options);
  if (scanner.accept("HIERARCHY") || scanner.accept("ROOT")) return read_bvh(source, options);
  scanner.fail_expecting(R"("HIERARCHY", which starts a BVH file, or "Segment:", which starts a BVA file)");
}

ClipFile read_clip_file(const std::filesystem::path& path, const ReadOptions& options) {
  const TextFile content(path, limits::kClipFileBytes);
  const std::string_view bytes = content.bytes();
  const std::string extension = to_lower(path.extension().string());
  ClipFile file;
  if (bytes.starts_with(kGtfMagic) || extension == ".gtf") {
    file = clip_from_gtf(read_gtf(path.string(), bytes), path);
  } else if (bytes.starts_with(kGlbMagic) || extension == ".glb" || extension == ".gltf") {
    file = read_gltf(path, bytes.starts_with(kGlbMagic) ? bytes : content.source().text);
  } else {
    file = read_clip(content.source(), options);
  }
  put_first(file, options.animation, path.string());
  if (options.ranges && (file.gtf || file.format == "gltf")) measure_ranges(file);
  return file;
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

#ifndef MOCAPD_WITH_GLTF

constexpr std::string_view kNoGltf =
    "this mocapd was built without glTF; install libtinygltf-dev and libstb-dev, and build it again";

ClipFile read_gltf(const std::filesystem::path& path, std::string_view /*bytes*/, std::size_t /*most_joint_frames*/) {
  throw InputError(Fault::BadFile, path.string() + ": " + std::string(kNoGltf));
}

void write_glb(const Performance&, GlbContent, const Sink&, std::vector<std::string>&) {
  throw InputError(Fault::NotConfigured, std::string(kNoGltf));
}

#endif

}  // namespace mocapd
