#include "motion/tracks.hpp"

#include <functional>
#include <numeric>

#include "support/prefetcher.hpp"

namespace mocapd {
namespace {

std::vector<std::size_t> first_numbers(std::size_t count) {
  std::vector<std::size_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

template <class Test>
std::vector<JointIndex> joints_that(const Skeleton& skeleton, Test test) {
  std::vector<JointIndex> joints = first_numbers(skeleton.size());
  std::erase_if(joints, [&](JointIndex joint) { return !std::invoke(test, skeleton[joint]); });
  return joints;
}

template <class Value>
inline Value on_line(const TrackTable<Value>& table, const FramePair& pair, std::size_t track) {
  const Value before = table.get(pair.before, track);
  return before + (table.get(pair.after, track) - before) * pair.t;
}

template <class Value>
void sample_linearly(const TrackTable<Value>& table, const FramePair& pair, std::vector<Value>& values) {
  std::ranges::copy(table.still(), values.begin());
  const std::span<const std::size_t> moving = table.moving();
  for (std::size_t track = 0; track < moving.size(); ++track) values[moving[track]] = on_line(table, pair, track);
}

}  // namespace

FramePair::FramePair(double frame, std::size_t frames) {
  frame = std::clamp(frame, 0.0, static_cast<double>(frames - 1));
  before = static_cast<std::size_t>(frame);
  after = std::min(before + 1, frames - 1);
  t = static_cast<float>(frame - static_cast<double>(before));
}

Tracks::Tracks(const Skeleton& skeleton, std::size_t frames) : frames_(frames) {
  Pose rest = rest_pose(skeleton);
  rotations_ = {std::move(rest.rotations), first_numbers(skeleton.size()), frames};
  positions_ = {std::move(rest.positions), joints_that(skeleton, &Joint::is_translated), frames};
  curves_ = {std::move(rest.curves), first_numbers(skeleton.curves.size()), frames};
}

Tracks Tracks::with_open_rows(const Skeleton& skeleton, std::size_t frames) {
  Tracks tracks(skeleton, frames);
  tracks.rotations_.open_rows(joints_that(skeleton, &Joint::is_rotated));
  tracks.positions_.open_rows(joints_that(skeleton, &Joint::is_translated));
  return tracks;
}

void Tracks::drop_unchanging() {
  rotations_.drop_unchanging();
  positions_.drop_unchanging();
}

void Tracks::take_offsets(const Skeleton& skeleton) {
  for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
    if (!std::ranges::binary_search(translated(), joint)) positions_.still()[joint] = skeleton[joint].offset;
  }
}

void Tracks::write(std::size_t frame, const Pose& pose) {
  rotations_.write(frame, [&](JointIndex joint) { return glm::normalize(pose.rotations[joint]); });
  positions_.write(frame, [&](JointIndex joint) { return pose.positions[joint]; });
  curves_.write(frame,
                [&](std::size_t curve) { return pose.curves.empty() ? curves_.still()[curve] : pose.curves[curve]; });
}

void Tracks::sample(double frame, Pose& pose) const {
  const FramePair pair(frame, frames_);
  for (const JointIndex joint : rotations_.resting()) pose.rotations[joint] = rotations_.still()[joint];
  kernels::slerp(rotations_.rows(pair.before), rotations_.rows(pair.after), pair.t, rotations_.moving(),
                 pose.rotations);
  sample_linearly(positions_, pair, pose.positions);
  assert(pose.curves.empty() || pose.curves.size() == curves_.still().size());
  if (!pose.curves.empty()) sample_linearly(curves_, pair, pose.curves);
}

void Tracks::prefetch(double frame, Prefetcher& prefetcher) const {
  const FramePair pair(frame, frames_);
  prefetcher.fetch(rotations_.rows_from(pair.before, pair.after));
  prefetcher.fetch(positions_.rows_from(pair.before, pair.after));
}

Transform Tracks::sample(double frame, JointIndex joint) const {
  const FramePair pair(frame, frames_);
  Transform local{positions_.still()[joint], rotations_.still()[joint]};
  if (const std::size_t track = positions_.track_of(joint); track < positions_.moving().size()) {
    local.position = on_line(positions_, pair, track);
  }
  if (const std::size_t track = rotations_.track_of(joint); track < rotations_.moving().size()) {
    local.rotation = glm::slerp(rotations_.get(pair.before, track), rotations_.get(pair.after, track), pair.t);
  }
  return local;
}

}  // namespace mocapd
