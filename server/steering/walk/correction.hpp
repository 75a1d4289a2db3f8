#pragma once

#include <span>
#include <vector>

#include "motion/banded_solver.hpp"
#include "motion/seconds.hpp"

namespace mocapd {

/// What a correction should avoid in one frame, each against a weight of 1 on its squared acceleration.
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

}  // namespace mocapd
