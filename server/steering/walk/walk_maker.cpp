#include "steering/walk/walk_maker.hpp"

#include <algorithm>

#include "motion/channel_gains.hpp"
#include "motion/channels.hpp"
#include "steering/walk/added_steps.hpp"

namespace mocapd {
namespace {

constexpr Seconds kCalming = 0.6_s;   ///< After it has settled, in which the last offset dies away.
constexpr Seconds kStanding = 1.5_s;  ///< See Walk::standing.

constexpr float kFullestReach = 0.992F;  ///< Of a leg, unless the capture has it straighter.
constexpr float kDeepestDip = 0.1F;      ///< Metres, for a leg of kStandardLeg.

float reach_of(const PosedLimb& leg) { return std::max(leg.extension(), kFullestReach) * leg.full_length(); }

/// How far the pelvis has to come down in each frame, for both legs to reach their ankles.
std::vector<float> dips_for(const Rig& rig, const BodyMotion& motion, Seconds step) {
  std::vector<float> needed(motion.poses.size(), -1);
  for (std::size_t frame = 0; frame < needed.size(); ++frame) {
    for (std::size_t side = 0; side < 2; ++side) {
      const PosedLimb leg(rig.skeleton, rig.humanoid->legs[side], motion.poses[frame]);
      const Vec3 span = leg.root() - motion.feet[side][frame].ankle.position;
      const float length = reach_of(leg);
      const float height = std::sqrt(std::max(length * length - span.x * span.x - span.z * span.z, 0.0F));
      needed[frame] = std::min(std::max(needed[frame], span.y - height), kDeepestDip * rig.size());
    }
  }
  return smooth_cover(needed, step);
}

/// A leg that cannot reach lifts its ankle and does not drag it, and its knee turns with its foot.
void bring_leg(const Rig& rig, const Leg& leg, Transform ankle, Pose& pose) {
  PosedLimb limb(rig.skeleton, leg, pose);
  const Quat turn = yaw_rotation(yaw_between(limb.end().rotation, ankle.rotation) / 2);
  const Vec3 span = limb.root() - ankle.position;
  const float length = reach_of(limb);
  const float height = std::sqrt(std::max(length * length - span.x * span.x - span.z * span.z, 0.0F));
  ankle.position.y += std::clamp(span.y - height, 0.0F, 0.02F * rig.size());

  limb.bend(limb.flexion_at(std::min(glm::distance(limb.root(), ankle.position), length)));
  limb.point_at(ankle.position);
  limb.swivel(turn * limb.pole());
  limb.put_back(ankle.rotation, pose);
}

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
  const std::vector<float> dips = dips_for(rig, motion, step);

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
    Pose& pose = motion.poses[frame];
    shift_figure(rig, -kUp * dips[frame], pose);
    Contacts contacts = 0;
    for (std::size_t side = 0; side < 2; ++side) {
      bring_leg(rig, rig.humanoid->legs[side], motion.feet[side][frame].ankle, pose);
      if (motion.feet[side][frame].state.grip > 0.5F) contacts |= static_cast<Contacts>(1U << side);
    }
    clip->tracks.write(frame, frame == 0 && start.pose.size() > 0 ? start.pose : pose);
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
