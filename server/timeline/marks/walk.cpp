#include "timeline/marks/walk.hpp"

#include <algorithm>
#include <utility>

#include "timeline/transition/seam_poses.hpp"

namespace mocapd {
namespace {

/// On the stage, with `origin` as its own.
Pose pose_about(const Rig& rig, Figure figure, const GroundPoint& origin) {
  place(rig, Placement().shifted(figure.origin - origin), figure.pose);
  return std::move(figure.pose);
}

}  // namespace

Waypoint between(const Waypoint& from, const Waypoint& to, Seconds apart, double share) {
  const double seconds = apart.count();
  const auto curve = [&](auto first, auto first_rate, auto last, auto last_rate) {
    const double rest = 1 - share;
    return first + (last - first) * (share * share * (3 - 2 * share)) +
           (first_rate * rest - last_rate * share) * (seconds * share * rest);
  };
  return {curve(from.position, from.velocity, to.position, to.velocity), glm::mix(from.velocity, to.velocity, share),
          glm::mix(from.acceleration, to.acceleration, share), curve(from.yaw, from.turn_rate, to.yaw, to.turn_rate),
          std::lerp(from.turn_rate, to.turn_rate, share)};
}

WalkStart walk_start_between(const Rig& rig, Figure other, Figure now, Seconds step) {
  const GroundPoint position = now.position(rig);
  WalkStart start{.waypoint = {.position = position,
                               .velocity = (position - other.position(rig)) / step.count(),
                               .yaw = yaw_between(kNoRotation, *now.heading)},
                  .pose = pose_about(rig, std::move(now), position),
                  .before = pose_about(rig, std::move(other), position),
                  .step = std::chrono::abs(step)};
  if (step < 0_s) start.before = moved_like(start.pose, start.before, start.pose);
  return start;
}

Seconds Walk::take_time(Seconds seconds) const {
  const Seconds length = take->clip->duration();
  const Seconds time = std::max(seconds - start, 0_s);
  if (time <= length || standing <= 0_s) return std::min(time, length);
  return length - Seconds(std::abs(std::remainder((time - length).count(), 2 * standing.count())));
}

void Walk::sample(const Rig& rig, Seconds seconds, Figure& figure) const {
  const Seconds time = take_time(seconds);
  take->clip->sample(time, figure.pose);
  if (!figure.scales.empty()) take->clip->sample_scales(time, figure.scales);
  figure.contacts = take->contacts_at(time);
  if (figure.heading) figure.heading = yaw_rotation(take->heading_at(time));
  figure.origin = GroundPoint(0);
  figure.stand(rig, placement);
}

Waypoint Walk::waypoint_at(Seconds seconds) const {
  const FramePair pair(take->clip->frame_at(take_time(seconds)), waypoints.size());
  return between(waypoints[pair.before], waypoints[pair.after], take->clip->time_of(1), pair.t);
}

WalkStart Walk::start_at(const Rig& rig, Seconds seconds) const {
  const Seconds frame = take->clip->time_of(1);
  const Seconds step = seconds - start < frame ? -frame : frame;
  const Waypoint waypoint = waypoint_at(seconds);
  const auto pose_at = [&](Seconds time) {
    Figure figure(rest_pose(rig.skeleton));
    sample(rig, time, figure);
    return pose_about(rig, std::move(figure), waypoint.position);
  };
  WalkStart next{waypoint, pose_at(seconds), pose_at(seconds - step), frame, planner.get()};
  if (step < 0_s) next.before = moved_like(next.pose, next.before, next.pose);
  const FramePair pair(take->clip->frame_at(take_time(seconds)) + 0.5, phases.size());
  next.phase = phases[pair.before];
  return next;
}

Mark Walk::mark_from(Seconds seconds) const {
  Mark rest = mark;
  const auto passed = std::ranges::upper_bound(via_passed, seconds - start) - via_passed.begin();
  rest.via.erase(rest.via.begin(), rest.via.begin() + passed);
  return rest;
}

Walk Walk::moved(const Placement& move) const {
  Walk walk = *this;
  walk.placement = move * placement;
  const Placement turn = move.shifted(-move.shift());
  for (Waypoint& point : walk.waypoints) {
    point = {move * point.position, turn * point.velocity, turn * point.acceleration, point.yaw + move.yaw(),
             point.turn_rate};
  }
  return walk;
}

}  // namespace mocapd
