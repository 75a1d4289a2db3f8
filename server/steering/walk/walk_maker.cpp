#include "steering/walk/walk_maker.hpp"

#include <algorithm>

#include "motion/channel_gains.hpp"
#include "motion/channels.hpp"
#include "steering/walk/added_steps.hpp"
#include "steering/walk/leg_fitting.hpp"

namespace mocapd {
namespace {

constexpr Seconds kCalming = 0.6_s;   ///< After it has settled, in which the last offset dies away.
constexpr Seconds kStanding = 1.5_s;  ///< See Walk::standing.

/// The gait's, with whatever more the start or an idle moves.
Skeleton skeleton_for(const Gait& gait, const WalkStart& start, const Route& route) {
  ChannelGains gains(gait.skeleton());
  for (JointIndex joint = 0; joint < gait.skeleton().size(); ++joint) {
    if (route.idle) gains.gain(joint, route.idle->clip->cut().clip().skeleton[joint].channels);
    if (start.pose.size() == 0) continue;
    if (angle_between(start.pose.rotations[joint], kNoRotation) > 1e-4F) gains.gain(joint, kRotationChannels);
    if (glm::distance(start.pose.positions[joint], gait.skeleton()[joint].offset) > 1e-4F) {
      gains.gain(joint, kPositionChannels);
    }
  }
  return gains.skeleton();
}

}  // namespace

Walk make_walk(const Gait& gait, const WalkStart& start, const Route& route, std::optional<std::uint64_t> seed) {
  const Rig& rig = gait.rig();
  const Seconds step = 1_s / gait.rate();
  const Seconds length = route.duration() + (route.stops ? kSettling + kCalming + kStanding : 0_s);
  const std::size_t frames = static_cast<std::size_t>(std::lround(length / step)) + 1;
  const std::vector<MatchedFrame> matched = match_route(gait, start, route, frames, seed);

  BodyMotion motion = move_body(gait, start, route, matched);
  const auto settled = route.stops ? static_cast<std::size_t>((route.duration() + kSettling) / step) : frames;
  plant_feet(rig, step, settled, motion.feet);
  fit_legs(rig, step, motion);

  const Skeleton skeleton = skeleton_for(gait, start, route);
  const auto clip = std::make_shared<Clip>(Clip{skeleton, gait.rate(), Tracks(skeleton, frames), rig.scales});
  Take take{rig.file_name, clip, 0_s, gait.rest().clip->cut().take->toe_heights};
  Walk walk{.placement = Placement().shifted(start.waypoint.position),
            .standing = route.stops ? kStanding : 0_s,
            .arrival = route.duration() + kSettling,
            .planner = gait.shared_from_this(),
            .mark = route.mark,
            .via_passed = route.via_passed};
  for (std::size_t frame = 0; frame < frames; ++frame) {
    Contacts contacts = 0;
    for (std::size_t side = 0; side < 2; ++side) {
      if (motion.feet[side][frame].state.grip > 0.5F) contacts |= static_cast<Contacts>(1U << side);
    }
    clip->tracks.write(frame, frame == 0 && start.pose.size() > 0 ? start.pose : motion.poses[frame]);
    take.contacts.push_back(contacts);
    walk.waypoints.push_back(route.at(clip->time_of(frame)));
    take.headings.push_back(walk.waypoints.back().yaw);
    const bool is_idling = route.idle && matched[frame].time.clip == route.idle->clip;
    walk.phases.push_back(is_idling ? -1 : gait.phase_of(matched[frame].time));
  }
  walk.take = std::make_shared<const Take>(std::move(take));
  return walk;
}

Walk walk_along(const Gait& gait, const WalkStart& start, const GroundPoint& velocity) {
  constexpr double kSlowest = 0.05;  // Metres a second. A stick that is let go is seldom quite centred.
  const Waypoint& from = start.waypoint;
  return make_walk(gait, start,
                   glm::length(velocity) < kSlowest ? route_to_rest(from) : route_along(gait, from, velocity, 1.5_s));
}

}  // namespace mocapd
