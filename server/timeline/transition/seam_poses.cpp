#include "timeline/transition/seam_poses.hpp"

#include <algorithm>

namespace mocapd {
namespace {

/// Between the authored ends of two motions, a gap in velocity counts for no more than the gap in pose over this many
/// seconds. Any key may change a velocity, so where the poses meet, the key at the seam is as good as the others.
constexpr float kAuthoredSeconds = 0.06F;

/// The share of the gap in velocity that counts, given the body's points at the seam and a step later.
float share_of_authored_rate(const std::array<std::vector<Vec3>, 2>& outgoing,
                             const std::array<std::vector<Vec3>, 2>& incoming) {
  float sizes = 0;
  float changes = 0;
  for (std::size_t point = 0; point < outgoing[0].size(); ++point) {
    const Vec3 size = outgoing[0][point] - incoming[0][point];
    const Vec3 change = outgoing[1][point] - incoming[1][point] - size;
    sizes += glm::dot(size, size);
    changes += glm::dot(change, change);
  }
  const float rates = std::sqrt(changes) * kAuthoredSeconds / static_cast<float>(SeamPoses::kStep);
  return rates > std::sqrt(sizes) ? std::sqrt(sizes) / rates : 1;
}

}  // namespace

Pose SeamMotion::pose_at(SeamTime time) const {
  Pose pose = rest_pose(rig.skeleton);
  sample(time, pose);
  return pose;
}

Pose moved_like(Pose pose, const Pose& from, const Pose& to) {
  for (JointIndex joint = 0; joint < pose.size(); ++joint) {
    pose.positions[joint] += to.positions[joint] - from.positions[joint];
    pose.rotations[joint] *= glm::conjugate(from.rotations[joint]) * to.rotations[joint];
  }
  return pose;
}

SeamPoses::SeamPoses(const SeamMotion& motion) {
  const auto steps_in = [](Seconds known) {
    return static_cast<std::size_t>(std::clamp(known.count() / kStep, 0.0, 2.0));
  };
  const std::size_t after = steps_in(motion.runs_on);
  const std::size_t before = steps_in(motion.has_past);
  const bool overlap = after + before >= 2;
  if (overlap) at_seam_ = std::max(2 - after, std::min<std::size_t>(before, 1));
  for (std::size_t n = 0; n < 3; ++n) {
    const double seconds = (static_cast<double>(n) - static_cast<double>(at_seam_)) * kStep;
    incoming_[n] = motion.pose_at({seconds, true});
    outgoing_[n] = motion.pose_at({overlap ? seconds : -seconds, false});
  }
  if (overlap) return;

  // The outgoing motion would seem to stop dead, so it is carried on as it arrived.
  for (std::size_t n = 1; n < 3; ++n) outgoing_[n] = moved_like(outgoing_[0], outgoing_[n], outgoing_[0]);
  joins_authored_ends_ = motion.is_as_authored;
  if (!joins_authored_ends_) return;
  const auto points = [&](const std::array<Pose, 3>& poses) {
    return std::array{body_points_in(motion.rig, poses[0]), body_points_in(motion.rig, poses[1])};
  };
  share_of_rate_ = share_of_authored_rate(points(outgoing_), points(incoming_));
}

bool SeamPoses::are_alike() const {
  constexpr float kRoundingError = 5e-4F;  // Metres and radians, summed over the joints.
  return std::ranges::equal(outgoing_, incoming_, [](const Pose& a, const Pose& b) {
    float sum = 0;
    for (JointIndex joint = 0; joint < a.size(); ++joint) {
      sum +=
          glm::distance(a.positions[joint], b.positions[joint]) + angle_between(a.rotations[joint], b.rotations[joint]);
    }
    for (std::size_t curve = 0; curve < a.curves.size(); ++curve) sum += std::abs(a.curves[curve] - b.curves[curve]);
    return sum < kRoundingError;
  });
}

Pose SeamPoses::step_on() const {
  const std::size_t from = std::min<std::size_t>(at_seam_, 1);
  Pose pose = moved_like(last(), outgoing_[from], outgoing_[from + 1]);
  const Pose other = moved_like(last(), incoming_[from], incoming_[from + 1]);
  for (JointIndex joint = 0; joint < pose.size(); ++joint) {
    pose.set(joint, {glm::mix(pose.positions[joint], other.positions[joint], 0.5F),
                     glm::slerp(pose.rotations[joint], other.rotations[joint], 0.5F)});
  }
  return pose;
}

Vec3 SeamPoses::same_way_round(const Vec3& turn, const Vec3& other) {
  if (glm::dot(turn, other) > -1) return turn;
  const Vec3 long_way = turn - direction_of(turn) * static_cast<float>(2 * kPi);
  return glm::distance(long_way, other) < glm::distance(turn, other) ? long_way : turn;
}

Gap SeamPoses::gap_of(const std::array<Vec3, 3>& sizes, float say_at_seam) const {
  // One of the two steps may hold a glitch or a hard cut, which is no velocity, so the smaller has the greater say.
  const Vec3 early = sizes[1] - sizes[0];
  const Vec3 late = sizes[2] - sizes[1];
  const float of_early = glm::dot(late, late) * (at_seam_ == 0 ? say_at_seam : 1);
  const float of_late = glm::dot(early, early) * (at_seam_ == 2 ? say_at_seam : 1);
  if (of_early + of_late < 1e-20F) return {sizes[at_seam_]};
  const Vec3 step = (early * of_early + late * of_late) / (of_early + of_late);
  return {sizes[at_seam_], step * (share_of_rate_ / static_cast<float>(kStep))};
}

}  // namespace mocapd
