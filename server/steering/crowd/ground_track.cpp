#include "steering/crowd/ground_track.hpp"

#include <utility>

namespace mocapd {
namespace {

/// Staying in the wrong counts as being there for so many beats.
constexpr double kBeatsOfStaying = 100;

/// The nearest to the origin that a straight step comes.
double least_length(const GroundPoint& from, const GroundPoint& to) {
  const GroundPoint step = to - from;
  return glm::length(from + step * std::clamp(-glm::dot(from, step) / (glm::dot(step, step) + 1e-18), 0.0, 1.0));
}

}  // namespace

GroundTrack::GroundTrack(Beat first, std::vector<GroundPoint> points)
    : first_(first), points_(std::move(points)), bounds_{points_[0], points_[0]} {
  for (const GroundPoint& point : points_) bounds_ = {glm::min(bounds_.least, point), glm::max(bounds_.most, point)};
}

double GroundTrack::crowding(const GroundTrack& other, double distance, Beat from) const {
  if (!bounds_.grown_by(distance).meets(other.bounds_)) return 0;
  const auto cost_of = [&](double gap) { return gap < distance ? (distance - gap) * (distance - gap) : 0; };
  double cost = kBeatsOfStaying * cost_of(glm::distance(end(), other.end()));
  for (Beat beat = from; beat < std::max(last(), other.last()); ++beat) {
    cost += cost_of(least_length(at(beat) - other.at(beat), at(beat + 1) - other.at(beat + 1)));
  }
  return cost;
}

double GroundTrack::straying(const Area& area, Beat from) const {
  const auto cost_of = [&](const GroundPoint& point) { return glm::distance(point, area.nearest_to(point)); };
  double cost = kBeatsOfStaying * cost_of(end());
  // A long way back must not cost more than staying out.
  for (Beat beat = from; beat < last(); ++beat) cost += std::min(cost_of(at(beat)), 0.1);
  return cost;
}

}  // namespace mocapd
