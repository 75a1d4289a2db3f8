#include "timeline/transition/split_offset.hpp"

#include "motion/kernels.hpp"
#include "motion/segment_shape.hpp"
#include "support/prefetcher.hpp"
#include "timeline/placement.hpp"

namespace mocapd {
namespace {

/// The rate's share of the offset peaks at about a fifth of rate x seconds. This keeps that under a radian,
/// whatever glitch a capture has at the cut.
constexpr float kMostRateTimesSeconds = 5;

/// A pelvis that is landing slows from one step to the next, and has to go on at the speed that was last shown.
constexpr float kPelvisSayAtSeam = 12;

Gap with_limited_spin(Gap turn, double seconds) {
  const auto fastest = static_cast<float>(kMostRateTimesSeconds / seconds);
  turn.rate *= fastest / std::max(glm::length(turn.rate), fastest);
  return turn;
}

/// A great gap in speed would fling the figure about. `speed` is its size over the seconds and the share of the blend.
/// A sprint that stops dead is within these limits.
Gap with_limited_speed(Gap shift, float speed) {
  const float fastest = 1.5F * speed;
  const float fastest_upright = 0.7F * speed;
  const Vec3 level = across(shift.rate, kUp);
  shift.rate = direction_of(level) * std::min(glm::length(level), fastest) +
               kUp * std::clamp(shift.rate.y, -fastest_upright, fastest_upright);
  return shift;
}

/// From -1, where the outgoing cut takes all of the gap in height, to 1, where the incoming one does.
/// A figure that stands cannot rise to meet one that is in mid-air, so that one has to come down.
float height_bias(const Rig& rig, const SeamPoses& around, float height_gap) {
  constexpr float kSameFloor = 0.05F;  // Metres by which standing toes differ between takes.
  if (!rig.humanoid || height_gap == 0) return 0;
  const auto lower_toe = [&](const Pose& pose) {
    const auto height = [&](const Leg& leg) { return world_point(rig.skeleton, pose, {leg.end, leg.toe}).y; };
    return std::min(height(rig.humanoid->legs[0]), height(rig.humanoid->legs[1]));
  };
  const float higher = lower_toe(around.first()) - lower_toe(around.last());
  if (higher * height_gap > 0) return 0;
  return std::copysign(std::clamp((std::abs(higher) - kSameFloor) / std::abs(height_gap), 0.0F, 1.0F), higher);
}

}  // namespace

SplitOffset::SplitOffset(const Rig& rig, const SeamPoses& around, double seconds, Sides sides)
    : seconds_(seconds), share_(sides == Sides::Both ? 0.5F : 1), curves_(around.last().curves, around.first().curves) {
  const std::size_t count = around.last().size();
  const auto speed = static_cast<float>(longest_reach(rig.skeleton) / (seconds * share_));
  turns_.resize(6 * count + kernels::kRowPadding);
  for (JointIndex joint = 0; joint < count; ++joint) {
    const Gap turn = with_limited_spin(around.rotation_gap([&](const Pose& pose) { return pose.rotations[joint]; }),
                                       seconds * share_);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      turns_[axis * count + joint] = turn.size[static_cast<int>(axis)];
      turns_[(3 + axis) * count + joint] = turn.rate[static_cast<int>(axis)];
    }
    const Gap shift = around.position_gap([&](const Pose& pose) { return pose.positions[joint]; });
    if (shift.size != Vec3(0) || shift.rate != Vec3(0)) shifts_.push_back({joint, with_limited_speed(shift, speed)});
  }

  const auto pelvis = [&](const Pose& pose) { return world_transform(rig.skeleton, pose, rig.pelvis); };
  pelvis_turn_ =
      with_limited_spin(around.rotation_gap([&](const Pose& pose) { return pelvis(pose).rotation; }), seconds * share_);
  pelvis_shift_ = with_limited_speed(
      around.position_gap([&](const Pose& pose) { return pelvis(pose).position; }, kPelvisSayAtSeam), speed);
  const float bias = sides == Sides::Both ? height_bias(rig, around, pelvis_shift_.size.y) : 0;
  handed_over_ = {kUp * (pelvis_shift_.size.y * bias), kUp * (pelvis_shift_.rate.y * bias)};
}

float SplitOffset::strength(SeamTime time) const {
  const auto u = static_cast<float>(std::min(std::abs(time.seconds) / seconds_, 1.0));
  return (1 - u) * (1 - u) * (1 - u) * (1 + 3 * u + 6 * u * u);
}

void SplitOffset::prefetch(Prefetcher& prefetcher) const {
  prefetcher.fetch(std::span(turns_));
  prefetcher.fetch(std::span(shifts_));
}

void SplitOffset::apply(const Rig& rig, SeamTime time, Pose& pose) const {
  const double u = std::abs(time.seconds) / seconds_;
  if (u >= 1) return;
  // A quintic that starts at its share of the gap and of its rate, and ends with no velocity and no acceleration.
  const float sign = time.after ? 1 : -1;
  const float of_size = share_ * strength(time) * sign;
  const float of_rate = share_ * static_cast<float>((1 - u) * (1 - u) * (1 - u) * seconds_ * u * (1 + 3 * u));
  const auto amount = [&](const Gap& gap) { return gap.size * of_size + gap.rate * of_rate; };

  curves_.add(of_size, pose.curves);

  const Skeleton& skeleton = rig.skeleton;
  const Transform captured = world_transform(skeleton, pose, rig.pelvis);
  kernels::add_rotations(turns_.data(), of_size, &turns_[3 * pose.size()], of_rate, pose.rotations);
  for (const Shift& shift : shifts_) pose.positions[shift.joint] += amount(shift.gap);

  const Transform above = world_transform(skeleton, pose, skeleton[rig.pelvis].parent);
  const Vec3 position = captured.position + amount(pelvis_shift_) + amount(handed_over_) * sign;
  pose.rotations[rig.pelvis] =
      glm::conjugate(above.rotation) * from_rotation_vector(amount(pelvis_turn_)) * captured.rotation;
  shift_figure(rig, position - above * pose.positions[rig.pelvis], pose);
}

}  // namespace mocapd
