#include "steering/walk/stride_pose.hpp"

#include <algorithm>

#include "motion/kernels.hpp"
#include "steering/gait/gait_clip.hpp"

namespace mocapd {
namespace {

// The rates of two critically damped springs, in 1/s. Each halves a gap in about a quarter of a second.
constexpr double kRateAtOnce = 7;
constexpr double kGentleRate = 11;  ///< It is of the third order.

constexpr Seconds kLongestOffset = 1.5_s;
constexpr float kFastestSpin = 12;  ///< Radians a second. A glitch in a capture could fling a limb right round.

}  // namespace

StridePose::StridePose(const Rig& rig) : all(rig.skeleton.size() + 3) { all.curves.resize(rig.skeleton.curves.size()); }

void StridePose::take(const Rig& rig, const Pose& pose) {
  std::ranges::copy(pose.positions, all.positions.begin());
  std::ranges::copy(pose.rotations, all.rotations.begin());
  std::ranges::copy(pose.curves, all.curves.begin());
  all.set(pelvis(), world_transform(rig.skeleton, pose, rig.pelvis));
  for (std::size_t side = 0; side < 2; ++side) {
    const Leg& leg = rig.humanoid->legs[side];
    Transform foot = world_transform(rig.skeleton, pose, leg.end);
    foot.position.y = level_of(leg, foot);
    all.set(ankle(side), foot);
  }
}

void StridePose::give(const Rig& rig, Pose& pose) const {
  std::copy_n(all.positions.begin(), pose.size(), pose.positions.begin());
  std::copy_n(all.rotations.begin(), pose.size(), pose.rotations.begin());
  pose.curves = all.curves;
  // A root above the pelvis keeps under the figure. Its clip may have left it where the take began.
  JointIndex root = rig.pelvis;
  while (rig.skeleton[root].parent != kNoJoint) root = rig.skeleton[root].parent;
  pose.positions[root] *= kUp;
  pose.set(rig.pelvis, inverse(world_transform(rig.skeleton, pose, rig.skeleton[rig.pelvis].parent)) * all[pelvis()]);
}

void StridePose::mix_towards(const StridePose& other, float share) {
  for (JointIndex joint = 0; joint < all.size(); ++joint) all.set(joint, mixed(all[joint], other.all[joint], share));
}

JumpOffset::JumpOffset(const StridePose& shown, const StridePose& shown_before, const StridePose& next,
                       const StridePose& next_before, Seconds step, Onset onset)
    : curves_(shown.all.curves, next.all.curves), onset_(onset) {
  const std::size_t count = shown.all.size();
  const auto seconds = static_cast<float>(step.count());
  turns_.resize(6 * count + kernels::kRowPadding);
  for (JointIndex joint = 0; joint < count; ++joint) {
    const Quat gap = shown.all.rotations[joint] * glm::conjugate(next.all.rotations[joint]);
    const Quat gap_before = shown_before.all.rotations[joint] * glm::conjugate(next_before.all.rotations[joint]);
    const Vec3 turn = rotation_vector(gap);
    Vec3 spin = rotation_vector(gap * glm::conjugate(gap_before)) / seconds;
    spin *= kFastestSpin / std::max(glm::length(spin), kFastestSpin);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      turns_[axis * count + joint] = turn[static_cast<int>(axis)];
      turns_[(3 + axis) * count + joint] = spin[static_cast<int>(axis)];
    }
    const Vec3 shift_before = shown_before.all.positions[joint] - next_before.all.positions[joint];
    shifts_.push_back(shown.all.positions[joint] - next.all.positions[joint]);
    shift_rates_.push_back((shifts_.back() - shift_before) / seconds);
  }
}

void JumpOffset::add_to(StridePose& pose, Seconds since) const {
  if (since > kLongestOffset) return;
  const bool is_gentle = onset_ == Onset::Gentle;
  const double age = (is_gentle ? kGentleRate : kRateAtOnce) * since.count();
  const auto of_gap = static_cast<float>((1 + age + (is_gentle ? age * age / 2 : 0)) * std::exp(-age));
  const auto of_rate = static_cast<float>(since.count() * (is_gentle ? 1 + age : 1) * std::exp(-age));
  const std::size_t count = shifts_.size();
  kernels::add_rotations(turns_.data(), of_gap, &turns_[3 * count], of_rate, pose.all.rotations);
  for (JointIndex joint = 0; joint < count; ++joint) {
    pose.all.positions[joint] += shifts_[joint] * of_gap + shift_rates_[joint] * of_rate;
  }
  curves_.add(of_gap, pose.all.curves);
}

}  // namespace mocapd
