#pragma once

// What the benchmarks of one pose and of a crowd have in common.

#include <random>

#include <glm/gtc/matrix_transform.hpp>

#include "tests/support/clips.hpp"

namespace mocapd::testing {

/// Cuts of 1.2 to 2.2 s, no two alike, so that every seam is compiled.
inline Playlist random_cuts(std::int64_t items, std::int64_t seed = 1) {
  std::mt19937 random(static_cast<unsigned>(seed));
  std::uniform_real_distribution<double> unit;
  Playlist playlist{.loop = true};
  for (std::int64_t n = 0; n < items; ++n) {
    const Seconds in(0.1 + 20 * unit(random));
    playlist.items.push_back({.in = in, .out = in + Seconds(1.2 + unit(random))});
  }
  return playlist;
}

/// The baseline: one joint at a time, with GLM's slerp and 4 x 4 matrices.
class ScalarPoser {
 public:
  explicit ScalarPoser(const Clip& clip) : skeleton_(clip.skeleton), world_(skeleton_.size()) {
    frames_.reserve(clip.frames());
    for (std::size_t frame = 0; frame < clip.frames(); ++frame) frames_.push_back(clip.pose_at_frame(frame));
  }

  const std::vector<glm::mat4>& pose(double frame) {
    const FramePair pair(frame, frames_.size());
    for (JointIndex joint = 0; joint < world_.size(); ++joint) {
      const Transform a = frames_[pair.before][joint];
      const Transform b = frames_[pair.after][joint];
      glm::mat4 local = glm::mat4_cast(glm::slerp(a.rotation, b.rotation, pair.t));
      local[3] = glm::vec4(glm::mix(a.position, b.position, pair.t), 1);
      const JointIndex parent = skeleton_[joint].parent;
      world_[joint] = parent == kNoJoint ? local : world_[parent] * local;
    }
    return world_;
  }

 private:
  const Skeleton& skeleton_;
  std::vector<Pose> frames_;
  std::vector<glm::mat4> world_;
};

}  // namespace mocapd::testing
