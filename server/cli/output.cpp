#include "cli/output.hpp"

#include <algorithm>
#include <csignal>
#include <utility>

#include "support/cancellation.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

volatile std::sig_atomic_t ending_signal = 0;

/// A signal that ends the program first ends the writing, so that the unfinished file is removed.
void write_until_stopped(const std::filesystem::path& path, const std::function<std::vector<std::string>()>& write) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // One that is ignored, as under nohup, stays so.
    if (std::signal(signal, [](int caught) { ending_signal = caught; }) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  try {
    for (const std::string& warning : write()) log::warning("{}: {}", path.string(), warning);
  } catch (const Cancelled&) {
    std::signal(ending_signal, SIG_DFL);
    std::raise(ending_signal);
    throw;
  }
}

void use_plain_names(Skeleton& skeleton) {
  for (Joint& joint : skeleton.joints) {
    std::string plain = joint.name;
    std::ranges::replace_if(
        plain, [](char c) { return c == ' ' || c == '\t'; }, '_');
    while (plain != joint.name && skeleton.find(plain)) plain += '_';
    joint.name = plain;
  }
}

/// With the options applied. Making a frame throws Cancelled once a signal has come.
Performance prepared(Performance performance, const OutputOptions& options, bool rest_pose_follows_up) {
  if (options.metres_per_unit) performance = in_units(std::move(performance), *options.metres_per_unit);
  if (options.up) performance = turned_up(std::move(performance), *options.up, rest_pose_follows_up);
  if (options.rest_pose) performance = at_rest(std::move(performance));
  if (options.plain_names) use_plain_names(performance.skeleton);
  performance.make_frame = [make = std::move(performance.make_frame)](std::size_t index, PerformedFrame& frame) {
    if (ending_signal != 0) throw Cancelled();
    make(index, frame);
  };
  return performance;
}

}  // namespace

void write_output(Performance performance, const OutputOptions& options, bool rest_pose_follows_up) {
  performance = prepared(std::move(performance), options, rest_pose_follows_up);
  write_until_stopped(options.path, [&] { return write_file(options.path, performance, options.csv); });
  const std::string joints = counted(performance.skeleton.size(), "joint");
  if (!output_format(options.path).holds_motion) return log::info("wrote {}: {}", options.path.string(), joints);
  log::info("wrote {}: {}, {} at {:.6g} Hz", options.path.string(), joints, counted(performance.frames, "frame"),
            performance.rate);
}

void write_scene(std::vector<NamedPerformance> figures, const OutputOptions& options) {
  for (NamedPerformance& figure : figures) figure.performance = prepared(std::move(figure.performance), options, true);
  write_until_stopped(options.path, [&] { return write_scene_file(options.path, figures); });
  const Performance& first = figures.front().performance;
  log::info("wrote {}: {}, {} at {:.6g} Hz", options.path.string(), counted(figures.size(), "character"),
            counted(first.frames, "frame"), first.rate);
}

}  // namespace mocapd
