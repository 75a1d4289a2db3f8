#include "timeline/split_offset.hpp"

#include "motion/kernels.hpp"

namespace mocapd {
namespace {

/// The rate's share of the offset peaks at about a fifth of rate x seconds. This keeps that under a radian,
/// whatever glitch a capture has at the cut.
constexpr float kMostRateTimesSeconds = 10;

}  // namespace

SplitOffset::SplitOffset(const SeamPoses& around, double seconds) : seconds_(seconds) {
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
}

void SplitOffset::apply(SeamTime time, Pose& pose) const {
  const double u = std::abs(time.seconds) / seconds_;
  if (u >= 1) return;
  // A quintic that starts at half the gap and half its rate, and ends with no velocity and no acceleration.
  const double fade = (1 - u) * (1 - u) * (1 - u) / 2;
  const auto of_size = static_cast<float>(fade * (1 + 3 * u + 6 * u * u) * (time.after ? 1 : -1));
  const auto of_rate = static_cast<float>(fade * seconds_ * u * (1 + 3 * u));
  kernels::add_rotations(turns_.data(), of_size, &turns_[3 * pose.size()], of_rate, pose.rotations);
  for (const Shift& shift : shifts_) pose.positions[shift.joint] += shift.gap.size * of_size + shift.gap.rate * of_rate;
}

}  // namespace mocapd
