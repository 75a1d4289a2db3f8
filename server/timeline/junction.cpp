#include "timeline/junction.hpp"

namespace mocapd {
namespace {

/// Long enough to quiet a capture's noise, and short enough to follow a punch.
constexpr double kVelocityStep = 1.0 / 80;

}  // namespace

Pose moved_like(Pose pose, const Pose& from, const Pose& to) {
  for (JointIndex joint = 0; joint < pose.size(); ++joint) {
    pose.positions[joint] += to.positions[joint] - from.positions[joint];
    pose.rotations[joint] *= glm::conjugate(from.rotations[joint]) * to.rotations[joint];
  }
  return pose;
}

SeamPoses::SeamPoses(const Junction& junction) : step_(static_cast<float>(std::min(kVelocityStep, junction.room()))) {
  for (std::size_t n = 0; n < 3; ++n) {
    const double seconds = (static_cast<double>(n) - 1) * step_;
    outgoing_[n] = junction.pose_at({seconds, false});
    incoming_[n] = junction.pose_at({seconds, true});
  }
  // A take that ends with its cut would otherwise seem to stop dead there.
  const Cut& from = *junction.from;
  const Cut& to = *junction.to;
  if (from.hold == 0 && from.out + (step_ - junction.lead) * from.speed > from.clip().duration()) {
    outgoing_[2] = moved_like(outgoing_[1], outgoing_[0], outgoing_[1]);
  }
  if (to.in - (step_ + junction.lead) * to.speed < to.take->start) {
    incoming_[0] = moved_like(incoming_[1], incoming_[2], incoming_[1]);
  }
}

Vec3 SeamPoses::same_way_round(const Vec3& turn, const Vec3& other) {
  if (glm::dot(turn, other) > -1) return turn;
  const Vec3 long_way = turn - direction_of(turn) * static_cast<float>(2 * kPi);
  return glm::distance(long_way, other) < glm::distance(turn, other) ? long_way : turn;
}

}  // namespace mocapd
