#include "stage/rendering.hpp"

#include <algorithm>
#include <utility>

#include "program/evaluation.hpp"

namespace mocapd {

Performance perform(Program program, const Skeleton& skeleton, TickRate rate, Seconds length) {
  const auto frames = static_cast<std::size_t>(std::max(std::ceil(length.count() * rate.hertz() - 1e-5), 1.0));
  Performance performance{skeleton, rate.hertz(), frames, 1.0, kYUp};
  if (program.rig->humanoid) performance.humanoid_map = program.rig->humanoid->map;
  performance.make_frame = [program = std::move(program), figure = std::make_shared<Figure>(skeleton)](
                               std::size_t tick, PerformedFrame& frame) {
    evaluate(program, {static_cast<Tick>(tick)}, *figure);
    copy_to_frame(*figure, frame);
  };
  return performance;
}

Program program_for_preview(const std::shared_ptr<const Capture>& capture) {
  const std::array takes = {std::make_shared<const Take>(make_take(capture, *capture->rig, false))};
  const auto timeline = std::make_shared<const Timeline>(capture->rig, Playlist{{Item{.in = 0_s}}}, takes);
  return Program(Playback::unattended(timeline, {}, TickRate(capture->clip.rate)));
}

Performance perform_rig(const std::shared_ptr<const Rig>& rig, const Skeleton& skeleton) {
  const TickRate any_rate(1);
  const auto standing =
      std::make_shared<const Timeline>(rig, Playlist(), std::span<const std::shared_ptr<const Take>>());
  Performance performance = perform(Program(Playback::unattended(standing, {}, any_rate)), skeleton, any_rate, 0_s);
  if (rig->humanoid) performance.t_pose = rig->humanoid->t_pose;
  return performance;
}

void copy_to_frame(const Figure& figure, PerformedFrame& frame) {
  frame.pose = figure.pose;
  frame.scales = figure.scales;
  frame.origin = {figure.origin.x, 0, figure.origin.y};
}

}  // namespace mocapd
