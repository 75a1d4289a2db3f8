#include "timeline/split_offset.hpp"

#include "motion/kernels.hpp"
#include "motion/segment_shape.hpp"

namespace mocapd {
namespace {

/// The rate's share of the offset peaks at about a fifth of rate x seconds. This keeps that under a radian,
/// whatever glitch a capture has at the cut.
constexpr float kMostRateTimesSeconds = 10;

/// With nothing before it to share the gap, a great one in speed would fling the figure about, or into the floor.
/// `size` is the figure's over the blend's seconds. A sprint that stops dead is within these limits.
Vec3 tamed(const Vec3& rate, const Vec3& up, float size) {
  const float fastest = 1.5F * size;
  const float fastest_upright = 0.5F * size;
  const Vec3 level = across(rate, up);
  return direction_of(level) * std::min(glm::length(level), fastest) +
         up * std::clamp(glm::dot(rate, up), -fastest_upright, fastest_upright);
}

/// From -1, where the outgoing cut takes all of the gap in height, to 1, where the incoming one does.
/// A figure that stands cannot rise to meet one that is in mid-air, so that one has to come down.
float height_bias(const Capture& rig, const SeamPoses& around, float height_gap) {
  constexpr float kSameFloor = 0.05F;  // Metres by which standing toes differ between takes.
  if (!rig.humanoid || height_gap == 0) return 0;
  const auto lower_toe = [&](const Pose& pose) {
    const auto height = [&](const Leg& leg) { return (world_transform(rig.skeleton(), pose, leg.ankle) * leg.toe).y; };
    return std::min(height(rig.humanoid->legs[0]), height(rig.humanoid->legs[1]));
  };
  const float higher = lower_toe(around.first()) - lower_toe(around.last());
  if (higher * height_gap > 0) return 0;
  return std::copysign(std::clamp((std::abs(higher) - kSameFloor) / std::abs(height_gap), 0.0F, 1.0F), higher);
}

}  // namespace

SplitOffset::SplitOffset(const Capture& rig, const SeamPoses& around, double seconds, Sides sides)
    : seconds_(seconds), share_(sides == Sides::Both ? 0.5 : 1) {
  const std::size_t count = around.last().size();
  const auto fastest = static_cast<float>(kMostRateTimesSeconds / seconds);
  turns_.resize(6 * count + kernels::kRowPadding);
  for (JointIndex joint = 0; joint < count; ++joint) {
    Gap turn = around.rotation_gap([&](const Pose& pose) { return pose.rotations[joint]; });
    turn.rate *= fastest / std::max(glm::length(turn.rate), fastest);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      turns_[axis * count + joint] = turn.size[static_cast<int>(axis)];
      turns_[(3 + axis) * count + joint] = turn.rate[static_cast<int>(axis)];
    }
    const Gap shift = around.position_gap([&](const Pose& pose) { return pose.positions[joint]; });
    if (shift.size != Vec3(0) || shift.rate != Vec3(0)) shifts_.push_back({joint, shift});
  }

  const JointIndex carrier = rig.carriers.front();
  const Vec3 up =
      glm::conjugate(world_transform(rig.skeleton(), around.last(), rig.skeleton()[carrier].parent).rotation) * kUp;
  if (sides == Sides::AfterOnly) {
    const auto size = static_cast<float>(longest_reach(rig.skeleton()) / seconds);
    for (Shift& shift : shifts_) shift.gap.rate = tamed(shift.gap.rate, up, size);
    return;
  }
  const Gap gap = around.position_gap([&](const Pose& pose) { return pose.positions[carrier]; });
  const float bias = height_bias(rig, around, glm::dot(gap.size, up));
  handed_over_ = {carrier, {up * (glm::dot(gap.size, up) * bias), up * (glm::dot(gap.rate, up) * bias)}};
}

void SplitOffset::apply(SeamTime time, Pose& pose) const {
  const double u = std::abs(time.seconds) / seconds_;
  if (u >= 1) return;
  // A quintic that starts at its share of the gap and of its rate, and ends with no velocity and no acceleration.
  const double fade = (1 - u) * (1 - u) * (1 - u) * share_;
  const auto of_size = static_cast<float>(fade * (1 + 3 * u + 6 * u * u) * (time.after ? 1 : -1));
  const auto of_rate = static_cast<float>(fade * seconds_ * u * (1 + 3 * u));
  kernels::add_rotations(turns_.data(), of_size, &turns_[3 * pose.size()], of_rate, pose.rotations);
  const auto amount = [&](const Gap& gap) { return gap.size * of_size + gap.rate * of_rate; };
  for (const Shift& shift : shifts_) pose.positions[shift.joint] += amount(shift.gap);
  pose.positions[handed_over_.joint] += amount(handed_over_.gap) * (time.after ? 1.0F : -1.0F);
}

}  // namespace mocapd
