#include "steering/walk/footsteps.hpp"

#include <algorithm>

#include "motion/banded_solver.hpp"

namespace mocapd {
namespace {

// Each is against a weight of 1 on the squared acceleration of a correction.
constexpr double kAgainstSliding = 6e4;  ///< In 1/s^2.
constexpr double kAgainstTwisting = 3e3;
constexpr double kAgainstStraying = 2e3;  ///< In 1/s^4.

/// What a correction should avoid in one frame.
template <class Value>
struct CorrectionCosts {
  double moving = 0;  ///< On its step from the frame before being other than `step`.
  Value step{0};
  double away = 0;  ///< On its being other than `goal`.
  Value goal{0};
};

/// The correction of least cost that starts at 0, at rest.
template <class Value>
std::vector<Value> fit_correction(std::span<const CorrectionCosts<Value>> costs, Seconds step) {
  const std::size_t count = costs.size();
  const double square = step.count() * step.count();
  // The end is free, so two frames that cost nothing follow it. The solver needs two more.
  std::vector<double> diagonal(count + 4, 6);
  std::vector<double> next(count + 4, -4);
  std::vector<Value> right(count + 4, Value(0));
  diagonal[count] = 5;
  diagonal[count + 1] = 1;
  next[count] = -2;
  for (std::size_t frame = 1; frame < count; ++frame) {
    const double moving = costs[frame].moving * square;
    const double away = costs[frame].away * square * square;
    diagonal[frame] += moving + away;
    diagonal[frame - 1] += moving;
    next[frame - 1] -= moving;
    right[frame] += costs[frame].step * moving + costs[frame].goal * away;
    right[frame - 1] -= costs[frame].step * moving;
  }
  solve_banded<double, Value>(diagonal, next, right, 1, count + 1);
  right[0] = Value(0);
  right.resize(count);
  return right;
}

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

std::vector<float> smooth_cover(std::span<const float> needed, Seconds step) {
  constexpr double kToCover = 3e5;
  constexpr double kToLetGo = 1e3;
  constexpr int kRounds = 3;
  std::vector<double> cover(needed.size());
  std::vector<CorrectionCosts<double>> costs(needed.size(), {.away = kToLetGo});
  for (int round = 0; round < kRounds; ++round) {
    for (std::size_t frame = 0; frame < needed.size(); ++frame) {
      const bool presses = needed[frame] > 0 && needed[frame] > cover[frame];
      costs[frame] = {.away = presses ? kToCover : kToLetGo, .goal = std::max<double>(needed[frame], 0)};
    }
    cover = fit_correction<double>(costs, step);
  }
  std::vector<float> result(cover.size());
  std::ranges::transform(cover, result.begin(), [](double value) { return static_cast<float>(value); });
  return result;
}

}  // namespace mocapd
