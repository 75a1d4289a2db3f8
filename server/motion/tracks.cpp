#include "motion/tracks.hpp"

#include <algorithm>

#include "motion/kernels.hpp"

namespace mocapd {

FramePair::FramePair(double frame, std::size_t frames) {
  frame = std::clamp(frame, 0.0, static_cast<double>(frames - 1));
  before = static_cast<std::size_t>(frame);
  after = std::min(before + 1, frames - 1);
  t = static_cast<float>(frame - static_cast<double>(before));
}

Tracks::Tracks(const Skeleton& skeleton, std::size_t frames)
    : frames_(frames), offsets_(rest_pose(skeleton).positions) {
  for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
    if (skeleton[joint].is_translated()) translated_.push_back(joint);
  }
  const std::size_t floats = frames * 4 * skeleton.size();
  rotations_ = std::make_unique_for_overwrite<float[]>(floats + kernels::kRowPadding);  // NOLINT(*-avoid-c-arrays)
  std::fill_n(&rotations_[floats], kernels::kRowPadding, 0.0F);
  positions_.resize(frames * translated_.size());
}

std::size_t Tracks::bytes() const {
  return frames_ * offsets_.size() * sizeof(Quat) + positions_.size() * sizeof(Vec3);
}

std::span<Vec3> Tracks::positions(std::size_t frame) {
  return std::span(positions_).subspan(frame * translated_.size(), translated_.size());
}

std::span<const Vec3> Tracks::positions(std::size_t frame) const {
  return std::span(positions_).subspan(frame * translated_.size(), translated_.size());
}

void Tracks::write(std::size_t frame, const Pose& pose) {
  const std::size_t count = offsets_.size();
  float* rows = rotation_rows(frame);
  for (JointIndex joint = 0; joint < count; ++joint) {
    const Quat q = glm::normalize(pose.rotations[joint]);
    rows[joint] = q.x;
    rows[count + joint] = q.y;
    rows[2 * count + joint] = q.z;
    rows[3 * count + joint] = q.w;
  }
  std::ranges::transform(translated_, positions(frame).begin(),
                         [&](JointIndex joint) { return pose.positions[joint]; });
}

void Tracks::sample(double frame, Pose& pose) const {
  const FramePair pair(frame, frames_);
  kernels::slerp(rotation_rows(pair.before), rotation_rows(pair.after), pair.t, pose.rotations);
  std::ranges::copy(offsets_, pose.positions.begin());
  const std::span<const Vec3> before = positions(pair.before);
  const std::span<const Vec3> after = positions(pair.after);
  for (std::size_t track = 0; track < translated_.size(); ++track) {
    pose.positions[translated_[track]] = before[track] + (after[track] - before[track]) * pair.t;
  }
}

Transform Tracks::sample(double frame, JointIndex joint) const {
  const FramePair pair(frame, frames_);
  Transform local{offsets_[joint], glm::slerp(rotation(pair.before, joint), rotation(pair.after, joint), pair.t)};
  if (const auto found = std::ranges::lower_bound(translated_, joint); found != translated_.end() && *found == joint) {
    const auto track = static_cast<std::size_t>(found - translated_.begin());
    const Vec3 before = positions(pair.before)[track];
    local.position = before + (positions(pair.after)[track] - before) * pair.t;
  }
  return local;
}

Quat Tracks::rotation(std::size_t frame, JointIndex joint) const {
  const std::size_t count = offsets_.size();
  const float* x = rotation_rows(frame) + joint;
  return {x[3 * count], x[0], x[count], x[2 * count]};
}

}  // namespace mocapd
