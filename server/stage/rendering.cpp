#include "stage/rendering.hpp"

#include <algorithm>
#include <utility>

namespace mocapd {

Performance perform(std::shared_ptr<const Timeline> timeline, const Placement& base, const Skeleton& skeleton,
                    TickRate rate, double seconds) {
  const auto frames = static_cast<std::size_t>(std::max(std::ceil(seconds * rate.hertz() - 1e-5), 1.0));
  const std::optional<Humanoid>& humanoid = timeline->shown_rig().humanoid;
  const auto make_frame = [timeline = std::move(timeline), base, rate, figure = std::make_shared<Figure>(skeleton)](
                              std::size_t tick, PerformedFrame& frame) {
    timeline->evaluate(timeline->moment_after(rate.seconds_in(static_cast<Tick>(tick))), base, *figure);
    figure->hang_as_in_file(timeline->rig());
    copy_to_frame(*figure, frame);
  };
  return {skeleton, rate.hertz(), frames, 1.0, kYUp, make_frame, humanoid ? humanoid->map : HumanoidMap()};
}

Performance perform_playlist(const Character& character, TickRate rate, std::optional<double> seconds) {
  const std::shared_ptr<const Timeline>& timeline = character.playback->shared_timeline();
  return perform(timeline, character.home_for(*timeline), character.body->skeleton, rate,
                 seconds.value_or(timeline->duration()));
}

void copy_to_frame(const Figure& figure, PerformedFrame& frame) {
  frame.pose = figure.pose;
  frame.scales = figure.scales;
  frame.origin = {figure.origin.x, 0, figure.origin.y};
}

}  // namespace mocapd
