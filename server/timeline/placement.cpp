#include "timeline/placement.hpp"

namespace mocapd {
namespace {

glm::dvec2 half_angle(double yaw) { return {std::cos(yaw / 2), std::sin(yaw / 2)}; }

}  // namespace

Placement Placement::taking(const GroundPoint& from, const GroundPoint& to, double yaw) {
  const Placement turn(half_angle(yaw), GroundPoint(0));
  return turn.shifted(to - turn * from);
}

GroundPoint Placement::turned(const GroundPoint& point) const {
  const double cosine = half_.x * half_.x - half_.y * half_.y;
  const double sine = 2 * half_.x * half_.y;
  return {cosine * point.x + sine * point.y, cosine * point.y - sine * point.x};
}

Transform Placement::operator*(const Transform& transform) const {
  const GroundPoint ground = *this * ground_of(transform.position);
  return {Vec3(ground.x, transform.position.y, ground.y), rotation() * transform.rotation};
}

Placement Placement::operator*(const Placement& inner) const {
  const glm::dvec2 half(half_.x * inner.half_.x - half_.y * inner.half_.y,
                        half_.x * inner.half_.y + half_.y * inner.half_.x);
  // One Newton step towards unit length stops rounding from building up along a chain.
  return {half * (1.5 - glm::dot(half, half) / 2), *this * inner.shift_};
}

Placement Placement::inverse() const {
  const Placement back({half_.x, -half_.y}, GroundPoint(0));
  return back.shifted(-back.turned(shift_));
}

Placement Placement::repeated(std::uint64_t times) const {
  // The shifts are equal chords of a circle, so their sum is one longer chord, which points along the middle one.
  const auto n = static_cast<double>(times);
  const glm::dvec2 one = half_.x < 0 ? -half_ : half_;
  const double angle = 2 * std::atan2(one.y, one.x);
  const glm::dvec2 whole = half_angle(n * angle);
  const double chords = angle == 0 ? n : whole.y / one.y;
  const double cosine = whole.x * one.x + whole.y * one.y;
  const double sine = whole.y * one.x - whole.x * one.y;
  return {whole, GroundPoint(cosine * shift_.x + sine * shift_.y, cosine * shift_.y - sine * shift_.x) * chords};
}

bool Placement::is_near(const Placement& other) const {
  constexpr double kTolerance = 1e-6;
  return std::abs(half_.x * other.half_.y - half_.y * other.half_.x) < kTolerance &&
         glm::distance(shift_, other.shift_) < kTolerance;
}

void place(const Rig& rig, const Placement& placement, Pose& pose) {
  for (const JointIndex carrier : rig.carriers) {
    const JointIndex parent = rig.skeleton[carrier].parent;
    if (parent == kNoJoint) {
      pose.set(carrier, placement * pose[carrier]);
    } else {
      const Transform above = world_transform(rig.skeleton, pose, parent);
      pose.set(carrier, inverse(above) * (placement * (above * pose[carrier])));
    }
  }
}

void shift_figure(const Rig& rig, const Vec3& shift, Pose& pose) {
  shift_joint(rig.skeleton, rig.carriers.front(), shift, pose);
}

}  // namespace mocapd
