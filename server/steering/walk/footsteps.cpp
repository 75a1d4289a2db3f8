#include "steering/walk/footsteps.hpp"

#include <algorithm>

#include "steering/walk/correction.hpp"

namespace mocapd {
namespace {

// See CorrectionCosts.
constexpr double kAgainstSliding = 6e4;  ///< In 1/s^2.
constexpr double kAgainstTwisting = 3e3;
constexpr double kAgainstStraying = 2e3;  ///< In 1/s^4.

/// `slip_at` gives how far the foot has moved since the frame before, and should not have.
template <class Value, class Slip>
std::vector<Value> correction_for(std::span<const FootFrame> frames, Seconds step, double firmness, Slip slip_at) {
  std::vector<CorrectionCosts<Value>> costs(frames.size());
  for (std::size_t frame = 1; frame < frames.size(); ++frame) {
    const double grip = (frames[frame - 1].state.grip + frames[frame].state.grip) / 2;
    const double freedom = std::max<double>(1 - grip, std::min(frames[frame].effort, 1.0F) / 2);
    costs[frame] = {firmness * grip * grip * grip, -slip_at(frames[frame - 1], frames[frame]),
                    kAgainstStraying * freedom * freedom};
  }
  return fit_correction<Value>(costs, step);
}

}  // namespace

void plant_foot(const Leg& leg, Seconds step, std::span<FootFrame> frames) {
  const auto twist = [&](const FootFrame& from, const FootFrame& to) {
    return yaw_between(from.ankle.rotation, to.ankle.rotation) - to.state.turn_rate * step.count();
  };
  const std::vector<double> turns = correction_for<double>(frames, step, kAgainstTwisting, twist);
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    frames[frame].ankle.rotation = yaw_rotation(turns[frame]) * frames[frame].ankle.rotation;
  }

  const auto slide = [&](const FootFrame& from, const FootFrame& to) {
    const Vec3 pivot = leg.toe * ((from.state.pivot + to.state.pivot) / 2);
    return ground_of(to.ankle * pivot - from.ankle * pivot);
  };
  const std::vector<GroundPoint> shifts = correction_for<GroundPoint>(frames, step, kAgainstSliding, slide);
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    frames[frame].ankle.position += Vec3(shifts[frame].x, 0, shifts[frame].y);
  }
}

}  // namespace mocapd
