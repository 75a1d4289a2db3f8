#include "formats/writers.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/gltf/gltf.hpp"
#include "formats/gtf/gtf_clip.hpp"
#include "formats/limits.hpp"
#include "motion/units.hpp"
#include "support/atomic_file.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

std::string extension_of(const std::filesystem::path& path) { return to_lower(path.extension().string()); }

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

}  // namespace

void check_output_path(const std::filesystem::path& path) {
  const std::vector<std::string> known = {".bvh", ".bva", ".vpm", ".csv", ".obj", ".gtf", ".glb"};
  if (std::ranges::find(known, extension_of(path)) != known.end()) return;
  throw InputError(
      Fault::InvalidValue,
      fmt::format("{}: the extension gives the format to write, and must be one of {}", path.string(), list_of(known)));
}

std::vector<std::string> write_file(const std::filesystem::path& path, const Performance& performance,
                                    CsvColumns columns) {
  check_output_path(path);
  const std::size_t most_frames = limits::most_frames(performance.skeleton.size());
  if (performance.frames > most_frames) {
    throw InputError(Fault::Limit, fmt::format("{}: it would have {} frames, and the limit is {}", path.string(),
                                               performance.frames, most_frames));
  }

  AtomicFile file(path);
  const Sink sink = [&](std::string_view bytes) { file.write(bytes); };
  const std::string extension = extension_of(path);
  std::vector<std::string> warnings;
  if (extension == ".bvh") {
    write_bvh(performance, sink);
    warnings = bvh_warnings(performance.skeleton);
  } else if (extension == ".csv") {
    write_csv(performance, columns, sink);
  } else if (extension == ".glb") {
    write_glb(performance, GlbContent::Everything, sink, warnings);
  } else if (extension == ".gtf") {
    write_gtf(gtf_from(performance, warnings), sink);
  } else if (extension == ".obj") {
    write_obj(performance, sink);
  } else {
    write_bva(performance, sink);
    warnings = bva_warnings(performance);
  }
  file.commit();
  return warnings;
}

}  // namespace mocapd
