#include "cli/output.hpp"

#include <algorithm>
#include <utility>

#include "support/log.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

void use_plain_names(Skeleton& skeleton) {
  for (Joint& joint : skeleton.joints) {
    std::string plain = joint.name;
    std::ranges::replace_if(
        plain, [](char c) { return c == ' ' || c == '\t'; }, '_');
    while (plain != joint.name && skeleton.find(plain)) plain += '_';
    joint.name = plain;
  }
}

}  // namespace

void write_output(Performance performance, const OutputOptions& options, bool rest_pose_follows_up) {
  if (options.metres_per_unit) performance = in_units(std::move(performance), *options.metres_per_unit);
  if (options.up) performance = turned_up(std::move(performance), *options.up, rest_pose_follows_up);
  if (options.rest_pose) performance = at_rest(std::move(performance));
  if (options.plain_names) use_plain_names(performance.skeleton);
  for (const std::string& warning : write_file(options.path, performance, options.csv)) {
    log::warning("{}: {}", options.path.string(), warning);
  }
  const std::string joints = counted(performance.skeleton.size(), "joint");
  if (to_lower(options.path.extension().string()) == ".obj")
    return log::info("wrote {}: {}", options.path.string(), joints);
  log::info("wrote {}: {}, {} at {:.6g} Hz", options.path.string(), joints, counted(performance.frames, "frame"),
            performance.rate);
}

}  // namespace mocapd
