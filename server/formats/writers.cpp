#include "formats/writers.hpp"

#include <cassert>

#include <fmt/format.h>

#include "formats/gltf/gltf.hpp"
#include "formats/limits.hpp"
#include "support/atomic_file.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {

namespace {

void check_length(const std::filesystem::path& path, const Performance& performance) {
  const std::size_t most_frames = limits::most_frames(performance.skeleton.size());
  if (performance.frames > most_frames) {
    throw InputError(Fault::Limit, fmt::format("{}: it would have {} frames, and the limit is {}", path.string(),
                                               performance.frames, most_frames));
  }
}

}  // namespace

const FileFormat& output_format(const std::filesystem::path& path) {
  const FileFormat* format = format_of(path);
  if (format != nullptr && format->is_writable()) return *format;
  throw InputError(Fault::InvalidValue,
                   fmt::format("{}: the extension gives the format to write, and must be one of {}", path.string(),
                               list_of(extensions_of(&FileFormat::is_writable))));
}

std::vector<std::string> write_file(const std::filesystem::path& path, const Performance& performance,
                                    CsvColumns columns) {
  const FileFormat& format = output_format(path);
  check_length(path, performance);
  AtomicFile file(path);
  Writing writing{[&](std::string_view bytes) { file.write(bytes); }, columns};
  format.write(performance, writing);
  file.commit();
  if (const std::size_t curves = performance.skeleton.curves.size(); curves > 0 && !format.holds_curves) {
    writing.warnings.push_back(fmt::format(
        "{} has no place for curves, so it lacks the figure's {}; a .glb file has them", format.title, curves));
  }
  return writing.warnings;
}

std::vector<std::string> write_scene_file(const std::filesystem::path& path,
                                          std::span<const NamedPerformance> figures) {
  for (const NamedPerformance& figure : figures) check_length(path, figure.performance);
  AtomicFile file(path);
  std::vector<std::string> warnings;
  const Sink sink = [&](std::string_view bytes) { file.write(bytes); };
  write_glb(figures, GlbContent::Everything, sink, warnings);
  file.commit();
  return warnings;
}

double estimate_bytes(const FileFormat& format, const Performance& performance) {
  assert(format.is_writable());
  const auto bytes_with = [&](std::size_t frames) {
    Performance sample = performance;
    sample.frames = frames;
    sample.make_frame = [&](std::size_t index, PerformedFrame& frame) {
      performance.make_frame(performance.frames / frames * index, frame);
    };
    double bytes = 0;
    Writing writing{[&](std::string_view more) { bytes += static_cast<double>(more.size()); }};
    format.write(sample, writing);
    return bytes;
  };

  // Two sizes tell what each frame takes from what every file has.
  constexpr std::size_t kFew = 128;
  if (performance.frames <= 2 * kFew) return bytes_with(performance.frames);
  const double with_few = bytes_with(kFew);
  const double a_frame = (bytes_with(2 * kFew) - with_few) / kFew;
  return with_few + a_frame * static_cast<double>(performance.frames - kFew);
}

}  // namespace mocapd
