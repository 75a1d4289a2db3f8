#include "timeline/stance.hpp"

#include <algorithm>
#include <array>

namespace mocapd {
namespace {

constexpr double kStride = 1.3;  ///< Seconds: a little more than two steps of a walk.
constexpr std::size_t kStrideSamples = 21;
constexpr double kWidestSway = to_radians(15);

/// A cut that goes this far and turns less than this is straight, so that a loop of it never bends into a circle.
constexpr double kStraightTravel = 0.4;
constexpr double kStraightTurn = to_radians(10);

/// With less of the change than this about Y, one pose is upside down to the other, and the pelvis says nothing.
constexpr double kLeastUprightness = 0.3;

bool is_marker_rig(const Capture& rig) {
  const Clip& clip = rig.clip;
  if (rig.humanoid || clip.tracks.translated().size() < std::max<std::size_t>(3, clip.skeleton.size())) return false;
  return std::ranges::all_of(clip.spread_frames(4), [&](std::size_t frame) {
    return std::ranges::all_of(clip.pose_at_frame(frame).rotations, [](const Quat& q) { return std::abs(q.w) == 1; });
  });
}

/// The turn that best lays one set of joints on the other, about their centres.
double fit_joints(const std::vector<Vec3>& from, const std::vector<Vec3>& to) {
  Ground from_centre(0);
  for (const Vec3& joint : from) from_centre += ground_of(joint) / static_cast<double>(from.size());
  double sine = 0;
  double cosine = 0;
  for (std::size_t n = 0; n < from.size(); ++n) {
    const Ground a = ground_of(to[n]) - ground_of(to[0]);  // Any centre will do for one side.
    const Ground b = ground_of(from[n]) - from_centre;
    sine += a.x * b.y - a.y * b.x;
    cosine += glm::dot(a, b);
  }
  return std::atan2(sine, cosine);
}

/// `facing` at `time`, turned onto a line that is fitted to the pelvis's turning over the stride around it.
/// A line, unlike a mean, is right for a steady turn even at the end of the take.
Quat steady_heading(const Capture& rig, const Take& take, double time, const Quat& facing) {
  const Clip& clip = *take.clip;
  const double span = std::min(kStride, clip.duration() - take.start);
  if (span <= 0 || time < take.start) return facing;
  const double middle =
      std::clamp(time, take.start + span / 2, std::max(clip.duration() - span / 2, take.start + span / 2));

  // Yaw is followed step by step, so that a spin does not wrap.
  double yaw = 0;
  double mean = 0;
  double slope = 0;
  double spread = 0;
  Quat previous = facing;
  for (std::size_t n = 0; n < kStrideSamples; ++n) {
    const double offset = span * (static_cast<double>(n) / (kStrideSamples - 1) - 0.5);
    const Quat rotation = clip.sample_world(middle + offset, rig.pelvis).rotation;
    yaw += yaw_between(previous, rotation);
    previous = rotation;
    mean += yaw / kStrideSamples;
    slope += yaw * offset;
    spread += offset * offset;
  }
  const double sway = wrap_angle(mean + slope / spread * (time - middle));
  // Far more than a sway is a real turn, which the pelvis itself shows best.
  const double kept = std::clamp(2 * kWidestSway - std::abs(sway), 0.0, std::abs(sway));
  return yaw_rotation(std::copysign(kept, sway)) * facing;
}

Stance stance_at(const Capture& rig, const Take& take, double time) {
  Pose pose(rig.skeleton().size());
  take.clip->sample(time, pose);
  Stance stance = stance_of(rig, pose);
  stance.heading = steady_heading(rig, take, time, stance.facing);
  return stance;
}

}  // namespace

Stance stance_of(const Capture& rig, const Pose& local) {
  Pose world = to_world(rig.skeleton(), local);
  Stance stance{ground_of(world.positions[rig.pelvis])};
  if (!is_marker_rig(rig)) stance.facing = stance.heading = world.rotations[rig.pelvis];
  stance.joints = std::move(world.positions);
  return stance;
}

Stance forward_stance(const Capture& rig) {
  Stance stance = stance_of(rig, rig.humanoid ? rig.humanoid->t_pose : rest_pose(rig.skeleton()));
  stance.position = Ground(0);
  return stance;
}

CutEnds ends_of(const Capture& rig, const Cut& cut) {
  CutEnds ends{stance_at(rig, *cut.take, cut.in_motion(cut.in)), stance_at(rig, *cut.take, cut.out)};
  auto& [entry, exit] = ends;
  const bool travels = glm::distance(entry.position, exit.position) > kStraightTravel;
  if (!travels || std::abs(turn_between(entry, exit, Match::Heading)) >= kStraightTurn) return ends;
  if (is_marker_rig(rig)) {
    exit.joints = entry.joints;
  } else if (std::abs(glm::dot(entry.heading, exit.heading)) > 0.9F) {
    entry.heading = exit.heading = glm::slerp(entry.heading, exit.heading, 0.5F);
  }
  return ends;
}

double turn_between(const Stance& incoming, const Stance& outgoing, Match match) {
  const Quat& from = match == Match::Facing ? incoming.facing : incoming.heading;
  const Quat& to = match == Match::Facing ? outgoing.facing : outgoing.heading;
  const Quat change = to * glm::conjugate(from);
  return std::hypot(change.w, change.y) > kLeastUprightness ? yaw_between(from, to)
                                                            : fit_joints(incoming.joints, outgoing.joints);
}

Placement continue_from(const Stance& outgoing, const Stance& incoming, Match match) {
  return Placement::taking(incoming.position, outgoing.position, turn_between(incoming, outgoing, match));
}

}  // namespace mocapd
