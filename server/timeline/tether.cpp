#include "timeline/tether.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include <fmt/format.h>

#include "support/error.hpp"

namespace mocapd {
namespace {

constexpr double kStep = to_radians(0.25);
constexpr int kStepsToHalfTurn = 720;
constexpr int kOutlineDirections = 64;

/// The points of `path` that lie furthest in each direction. Only they can be the furthest from any centre.
std::vector<Ground> outline_of(std::span<const Ground> path) {
  std::vector<Ground> outline;
  for (int n = 0; n < kOutlineDirections; ++n) {
    const double angle = 2 * kPi * n / kOutlineDirections;
    const Ground direction(std::cos(angle), std::sin(angle));
    outline.push_back(std::ranges::max(path, {}, [&](const Ground& point) { return glm::dot(point, direction); }));
  }
  return outline;
}

/// How far from `start` the passes ever get, when each one turns by `turn` and ends at `end`.
/// They circle the one point that a pass leaves where it is.
double farthest(const std::vector<Ground>& outline, const Ground& start, const Ground& end, double turn) {
  const Ground chord = end - start;
  Ground centre = start;
  if (glm::length(chord) > 1e-9) {
    if (std::abs(wrap_angle(turn)) < 1e-9) return std::numeric_limits<double>::infinity();
    centre += (chord + Ground(chord.y, -chord.x) / std::tan(turn / 2)) / 2.0;
  }
  double orbit = 0;
  for (const Ground& point : outline) orbit = std::max(orbit, glm::distance(point, centre));
  return glm::distance(centre, start) + orbit / std::cos(kPi / kOutlineDirections);
}

}  // namespace

double tether_turn(std::span<const Ground> path, const Placement& pass, double radius) {
  const std::vector<Ground> outline = outline_of(path);
  double least = std::numeric_limits<double>::infinity();
  for (int step = 0; step <= kStepsToHalfTurn; ++step) {
    for (const double added : {step * kStep, -step * kStep}) {
      const double distance = farthest(outline, path.front(), path.back(), pass.yaw() + added);
      if (distance <= radius) return added;
      least = std::min(least, distance);
    }
  }
  throw InputError(Fault::OutOfRange,
                   fmt::format("no turn keeps this loop within {} m of its start; it needs at least {:.2f} m", radius,
                               std::ceil(least * 100) / 100),
                   "within");
}

}  // namespace mocapd
