#include "timeline/alignment.hpp"

#include <algorithm>

namespace mocapd {
namespace {

/// With less of the change than this about Y, one pose is upside down to the other, and the pelvis says nothing.
constexpr double kLeastUprightness = 0.3;

/// The turn that best lays one set of points on the other, about their centres.
double fit_points(const std::vector<Vec3>& from, const std::vector<Vec3>& to) {
  GroundPoint from_centre(0);
  for (const Vec3& point : from) from_centre += ground_of(point) / static_cast<double>(from.size());
  double sine = 0;
  double cosine = 0;
  for (std::size_t n = 0; n < from.size(); ++n) {
    const GroundPoint a = ground_of(to[n]) - ground_of(to[0]);  // Any centre will do for one side.
    const GroundPoint b = ground_of(from[n]) - from_centre;
    sine += a.x * b.y - a.y * b.x;
    cosine += glm::dot(a, b);
  }
  return std::atan2(sine, cosine);
}

}  // namespace

AlignmentPose alignment_of(const Rig& rig, const Pose& local) {
  AlignmentPose alignment{ground_of(world_transform(rig.skeleton, local, rig.pelvis).position)};
  if (!rig.is_markers) alignment.facing = world_transform(rig.skeleton, local, rig.girdle).rotation;
  alignment.points = body_points_in(rig, local);
  return alignment;
}

AlignmentPose forward_alignment(const Rig& rig) {
  AlignmentPose alignment = alignment_of(rig, rig.humanoid ? rig.humanoid->t_pose : rest_pose(rig.skeleton));
  alignment.position = GroundPoint(0);
  if (alignment.has_facing()) alignment.facing = rig.forward;
  return alignment;
}

double turn_between(const AlignmentPose& incoming, const AlignmentPose& outgoing, Match match) {
  const Quat change = outgoing.facing * glm::conjugate(incoming.facing);
  const double by_facing = std::hypot(change.w, change.y) > kLeastUprightness
                               ? yaw_between(incoming.facing, outgoing.facing)
                               : fit_points(incoming.points, outgoing.points);
  return match == Match::Facing ? by_facing : wrap_angle(by_facing + outgoing.to_heading - incoming.to_heading);
}

Placement continue_from(const AlignmentPose& outgoing, const AlignmentPose& incoming, Match match) {
  return Placement::taking(incoming.position, outgoing.position, turn_between(incoming, outgoing, match));
}

}  // namespace mocapd
