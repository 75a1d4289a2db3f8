#include "steering/walk/route.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "support/error.hpp"

namespace mocapd {
namespace {

constexpr double kStepSeconds = Route::kStep.count();

/// How quickly a figure takes up a new velocity and a new heading.
struct Agility {
  double of_velocity = 0;  ///< The rate of a critically damped spring, in 1/s.
  double of_heading = 0;
  double fastest_turn = 0;   ///< Radians a second.
  double sharpest_turn = 0;  ///< Radians a second, a second.
  double sidling = 0;        ///< The share of its pace at which it sets off before it has turned.
  double eagerness = 1;      ///< How much more quickly it gets going from a stand.
};

constexpr Agility kAtEase{3.2, 5, to_radians(140), 7, 0.1};
constexpr Agility kUnderControl{4.8, 6, to_radians(165), 10, 0.55, 1.7};

/// A mark that is nearer than this is stepped to without turning towards it. It is metres, for a leg of kStandardLeg.
constexpr double kSidestep = 0.45;

/// One step of a critically damped spring.
template <class Value>
void spring_towards(const Value& goal, double rate, Value& value, Value& change) {
  const Value gap = value - goal;
  const Value slope = change + gap * rate;
  const double decay = std::exp(-rate * kStepSeconds);
  value = goal + (gap + slope * kStepSeconds) * decay;
  change = (change - slope * (rate * kStepSeconds)) * decay;
}

double yaw_along(const GroundPoint& direction) { return std::atan2(direction.x, direction.y); }

/// The turn to a yaw, by the way round that suits one which is under way.
double turn_to(const Waypoint& from, double yaw) {
  const double ahead = 0.25 * from.turn_rate;
  return ahead + wrap_angle(yaw - from.yaw - ahead);
}

Waypoint step_towards(Waypoint point, const GroundPoint& velocity, const Agility& agility) {
  const double turn = velocity == GroundPoint(0) ? 0 : turn_to(point, yaw_along(velocity));
  const double widest = 2 * agility.fastest_turn / agility.of_heading;
  double gap = std::clamp(-turn, -widest, widest);
  double turn_rate = point.turn_rate;
  spring_towards(0.0, agility.of_heading, gap, turn_rate);
  const double most_change = agility.sharpest_turn * kStepSeconds;
  const double change = std::clamp(turn_rate - point.turn_rate, -most_change, most_change);
  point.yaw += (point.turn_rate + change / 2) * kStepSeconds;
  point.turn_rate += change;

  const double share = std::lerp(agility.sidling, 1.0, glm::smoothstep(-0.3, 0.85, std::cos(turn)));
  const GroundPoint before = point.velocity;
  const bool sets_off = glm::length(velocity) > glm::length(before);
  const double haste = sets_off ? std::lerp(agility.eagerness, 1.0, glm::smoothstep(0.1, 0.6, glm::length(before))) : 1;
  spring_towards(velocity * share, agility.of_velocity * haste, point.velocity, point.acceleration);
  point.position += (before + point.velocity) * (kStepSeconds / 2);
  return point;
}

/// The smoothest way in which a gap, with its rate and its acceleration, dies away in `length` seconds.
template <class Value>
Value dying_gap(const Value& gap, const Value& rate, const Value& acceleration, double length, double seconds) {
  const double time = std::min(seconds, length);
  const double u = time / length;
  return (gap * (1 + 3 * u + 6 * u * u) + rate * (time * (1 + 3 * u)) + acceleration * (time * time / 2)) *
         std::pow(1 - u, 3);
}

/// Takes the route from where it has got to onto the mark. Most of a turn waits until the figure has slowed.
void arrive(Route& route, double yaw, double pace) {
  constexpr double kShortestSidestep = 1.7;  // Seconds, in which each foot has had a step.
  const Waypoint from = route.points.back();
  const GroundPoint gap = from.position - *route.mark.to;
  const double distance = glm::length(gap);
  const double closing = std::max(-glm::dot(from.velocity, gap) / std::max(distance, 1e-9), 1e-9);
  const bool is_there = distance < 0.01 && glm::length(from.velocity) < 0.05;
  const double stopping =
      is_there ? 0.3 : std::clamp(2 * distance / closing, 1.0, std::max(kShortestSidestep, 2 * distance / pace));

  const double turn = turn_to(from, yaw);
  const double coasted = 0.25 * from.turn_rate;
  const double delay = 0.4 * stopping * glm::smoothstep(0.2, 0.7, closing);
  const double turning = std::max(stopping - delay, std::abs(turn) < 0.02 ? 0 : 1 + std::abs(turn - coasted) / 2.4);

  const auto position_at = [&](double time) {
    return *route.mark.to + dying_gap(gap, from.velocity, from.acceleration, stopping, time);
  };
  const auto yaw_at = [&](double time) {
    return from.yaw + turn + dying_gap(-coasted, from.turn_rate, 0.0, std::min(0.6, stopping), time) +
           dying_gap(coasted - turn, 0.0, 0.0, turning, std::max(time - delay, 0.0));
  };
  constexpr double kInstant = 1e-3;
  for (int step = 1; (step - 1) * kStepSeconds < delay + turning + kInstant; ++step) {
    const double time = step * kStepSeconds;
    const std::array near = {position_at(time - kInstant), position_at(time), position_at(time + kInstant)};
    route.points.push_back({near[1], (near[2] - near[0]) / (2 * kInstant),
                            (near[0] + near[2] - 2.0 * near[1]) / (kInstant * kInstant), yaw_at(time),
                            (yaw_at(time + kInstant) - yaw_at(time - kInstant)) / (2 * kInstant)});
  }
}

double final_yaw(const Waypoint& from, const Mark& mark, double size) {
  if (mark.yaw) return to_radians(*mark.yaw);
  if (mark.faced && glm::distance(*mark.faced, *mark.to) > 1e-3) return yaw_along(*mark.faced - *mark.to);
  const GroundPoint last_leg = *mark.to - (mark.via.empty() ? from.position : mark.via.back());
  return glm::length(last_leg) > kSidestep * size ? yaw_along(last_leg) : from.yaw;
}

/// Heads for a point until it is within the distance that `near_enough` gives for its velocity.
template <class Distance>
void head_for(Route& route, const GroundPoint& goal, double pace, Distance near_enough) {
  while (true) {
    const Waypoint& now = route.points.back();
    const GroundPoint way = goal - now.position;
    const double distance = glm::length(way);
    if (distance < 1e-6 || distance <= near_enough(glm::dot(now.velocity, way) / distance)) return;
    if (route.duration() > kLongestWalk) {
      throw InputError(Fault::Limit,
                       fmt::format("the walk would take more than the limit of {} s", kLongestWalk.count()), "to");
    }
    // Slowing near a point keeps it from circling that, and from being too fast to stop.
    route.points.push_back(step_towards(now, way * (std::min(pace, 0.5 + 1.5 * distance) / distance), kAtEase));
  }
}

void come_to_rest(Route& route) {
  const auto is_moving = [](const Waypoint& point) {
    return glm::length(point.velocity) + 0.1 * glm::length(point.acceleration) + 0.3 * std::abs(point.turn_rate) >
           0.005;
  };
  while (is_moving(route.points.back())) {
    route.points.push_back(step_towards(route.points.back(), GroundPoint(0), kUnderControl));
  }
  route.points.push_back({.position = route.points.back().position, .yaw = route.points.back().yaw});
}

}  // namespace

Waypoint Route::at(Seconds seconds) const {
  const Seconds within = std::clamp(seconds, 0_s, duration());
  const FramePair pair(within / kStep, points.size());
  Waypoint point = between(points[pair.before], points[pair.after], kStep, pair.t);
  point.position += point.velocity * (seconds - within).count();
  point.yaw += point.turn_rate * (seconds - within).count();
  return point;
}

void check_pace(const Gait& gait, std::optional<double> pace) {
  const double top = gait.survey().top_pace;
  if (!pace || *pace <= top) return;
  throw InputError(Fault::OutOfRange,
                   fmt::format("{} is too fast for these clips, which can be hurried to {:.2f} m/s", *pace,
                               std::floor(top * 100) / 100),
                   "pace");
}

Route route_to(const Gait& gait, const Waypoint& from, const Mark& mark) {
  check_pace(gait, mark.pace);
  const double size = gait.rig().size();
  const double pace = mark.pace.value_or(gait.survey().pace);
  const double yaw = final_yaw(from, mark, size);
  Route route{.points = {from}, .mark = mark};
  route.mark.yaw = to_degrees(wrap_angle(yaw));

  for (const GroundPoint& point : mark.via) {
    head_for(route, point, pace, [&](double speed) { return std::max(0.1 * size, 0.35 * speed); });
    route.via_passed.push_back(route.duration());
  }
  head_for(route, *mark.to, pace,
           [&](double speed) { return std::max(kSidestep * size, speed * (1.15 + 0.15 * speed) / 2); });
  arrive(route, yaw, pace);
  route.points.back() = {.position = *mark.to, .yaw = route.points.back().yaw};
  return route;
}

Route route_along(const Gait& gait, const Waypoint& from, GroundPoint velocity, Seconds length) {
  velocity *= gait.survey().top_pace / std::max(glm::length(velocity), gait.survey().top_pace);
  Route route{.points = {from}, .stops = false};
  while (route.duration() < length) route.points.push_back(step_towards(route.points.back(), velocity, kUnderControl));
  return route;
}

Route route_to_rest(const Waypoint& from) {
  Route route{.points = {from}};
  come_to_rest(route);
  return route;
}

Route route_of(const Idle& idle, const Waypoint& from) {
  const Waypoint& first = idle.clip->frames()[idle.first].waypoint;
  const Placement move = from.stance() * first.stance().inverse();
  Route route{.idle = idle};
  for (Seconds time{}; time <= idle.duration(); time += Route::kStep) {
    const double frame = std::min(static_cast<double>(idle.first) + time / idle.clip->step(), idle.clip->last() - 1e-6);
    const Waypoint own = idle.clip->frame_at(frame).waypoint;
    route.points.push_back({.position = move * own.position,
                            .velocity = move.shifted(-move.shift()) * own.velocity,
                            .yaw = from.yaw + own.yaw - first.yaw,
                            .turn_rate = own.turn_rate});
  }
  come_to_rest(route);
  return route;
}

}  // namespace mocapd
