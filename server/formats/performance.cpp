#include "formats/performance.hpp"

#include <utility>

#include "support/cancellation.hpp"

namespace mocapd {
namespace {

/// Adds a step after each frame is made.
template <class Step>
void then(Performance& performance, Step step) {
  performance.make_frame = [make = std::move(performance.make_frame), step = std::move(step)](std::size_t index,
                                                                                              PerformedFrame& frame) {
    make(index, frame);
    step(frame);
  };
}

}  // namespace

void Performance::for_each_frame(
    const std::function<void(std::size_t index, const PerformedFrame& frame)>& visit) const {
  PerformedFrame frame{rest_pose(skeleton), std::vector<Vec3>(skeleton.size(), Vec3(1))};
  for (std::size_t index = 0; index < frames; ++index) {
    frame.origin = glm::dvec3(0);
    make_frame(index, frame);
    visit(index, frame);
  }
}

Performance perform(const Clip& clip, Seconds start, Seconds end, double rate) {
  const auto frames = static_cast<std::size_t>((end - start).count() * rate + 1e-3) + 1;
  return {.skeleton = clip.skeleton,
          .rate = rate,
          .frames = frames,
          .make_frame = [&clip, start, rate](std::size_t index, PerformedFrame& frame) {
            // Counting in frames keeps each one exact when the rate is the clip's own.
            const double at = clip.frame_at(start) + static_cast<double>(index) * (clip.rate / rate);
            clip.tracks.sample(at, frame.pose);
            clip.sample_scales(Seconds(at / clip.rate), frame.scales);
          }};
}

Performance at_rest(Performance performance) {
  performance.frames = 1;
  then(performance, [rest = rest_pose(performance.skeleton)](PerformedFrame& frame) {
    frame.pose = rest;
    frame.origin = glm::dvec3(0);
  });
  return performance;
}

Performance in_units(Performance performance, double metres) {
  const double factor = *performance.metres_per_unit / metres;
  performance.metres_per_unit = metres;
  scale_lengths(performance.skeleton, static_cast<float>(factor));
  then(performance, [factor](PerformedFrame& frame) {
    for (Vec3& position : frame.pose.positions) position *= static_cast<float>(factor);
    frame.origin *= factor;
  });
  return performance;
}

Performance turned_up(Performance performance, SignedAxis up, bool with_joints) {
  const AxisChange change(std::exchange(performance.up, up), up, with_joints);
  change.apply(performance.skeleton);
  then(performance, [change, skeleton = performance.skeleton](PerformedFrame& frame) {
    change.apply(skeleton, frame.pose);
    change.apply_to_scales(frame.scales);
    frame.origin = change(frame.origin);
  });
  return performance;
}

Performance cancellable(Performance performance, std::stop_token stop) {
  then(performance, [stop = std::move(stop)](const PerformedFrame&) { throw_if_cancelled(stop); });
  return performance;
}

}  // namespace mocapd
