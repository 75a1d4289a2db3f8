#include "timeline/tether.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <vector>

namespace mocapd {
namespace {

constexpr double kStep = to_radians(0.25);
constexpr int kStepsToHalfTurn = 720;
constexpr int kOutlineDirections = 64;

/// The points of `path` that lie furthest in each direction. Only they can be the furthest from any centre.
std::vector<GroundPoint> outline_of(std::span<const GroundPoint> path) {
  std::vector<GroundPoint> outline;
  for (int n = 0; n < kOutlineDirections; ++n) {
    const double angle = 2 * kPi * n / kOutlineDirections;
    const GroundPoint direction(std::cos(angle), std::sin(angle));
    outline.push_back(std::ranges::max(path, {}, [&](const GroundPoint& point) { return glm::dot(point, direction); }));
  }
  return outline;
}

/// The one point that a pass leaves where it is, when it turns by `turn` on its way from `start` to `end`.
std::optional<GroundPoint> centre_of(const GroundPoint& start, const GroundPoint& end, double turn) {
  const GroundPoint chord = end - start;
  if (glm::length(chord) <= 1e-9) return start;
  if (std::abs(wrap_angle(turn)) < 1e-9) return std::nullopt;
  return start + (chord + GroundPoint(chord.y, -chord.x) / std::tan(turn / 2)) / 2.0;
}

/// How far from their centre the passes ever get.
double orbit_of(const std::vector<GroundPoint>& outline, const GroundPoint& centre) {
  double orbit = 0;
  for (const GroundPoint& point : outline) orbit = std::max(orbit, glm::distance(point, centre));
  return orbit / std::cos(kPi / kOutlineDirections);
}

}  // namespace

double Tether::turn_home(const GroundPoint& pivot, const GroundPoint& now, const GroundPoint& start) const {
  constexpr double kNearEnough = 1e-3;  // Metres.
  const GroundPoint arm = now - pivot;
  const GroundPoint home = start - pivot;
  const double product = glm::length(arm) * glm::length(home);
  if (glm::distance(now, start) < leeway + kNearEnough || product < kNearEnough * kNearEnough) return 0;

  // The turn that points the arm straight home, less the angle by which it may miss.
  const double straight = std::atan2(home.x * arm.y - home.y * arm.x, glm::dot(arm, home));
  const double cosine = (glm::dot(arm, arm) + glm::dot(home, home) - leeway * leeway) / (2 * product);
  return straight - std::copysign(std::acos(std::clamp(cosine, -1.0, 1.0)), straight);
}

Tether tether_for(std::span<const GroundPoint> path, const Placement& pass, double radius) {
  const std::vector<GroundPoint> outline = outline_of(path);
  Tether tightest{.reach = std::numeric_limits<double>::infinity()};
  for (int step = 0; step <= kStepsToHalfTurn; ++step) {
    for (const double added : {step * kStep, -step * kStep}) {
      const std::optional<GroundPoint> centre = centre_of(path.front(), path.back(), pass.yaw() + added);
      if (!centre) continue;
      const double orbit = orbit_of(outline, *centre);
      const Tether tether{added, *centre, radius - orbit, glm::distance(*centre, path.front()) + orbit};
      if (tether.reach <= radius) return tether;
      if (tether.reach < tightest.reach) tightest = tether;
    }
  }
  return tightest;
}

}  // namespace mocapd
