#include "motion/tracks.hpp"

#include <map>

#include "tests/support/near.hpp"

namespace mocapd::testing {
namespace {

constexpr std::size_t kTrackFrames = 1000;

/// Every joint may turn and shift.
Skeleton free_chain(std::size_t joints) {
  Skeleton skeleton{.curves = {{"blink"}, {"smile", 0.25F}}};
  for (JointIndex joint = 0; joint < joints; ++joint) {
    skeleton.joints.push_back({std::to_string(joint), joint - 1, kUp, {}, {Channel::Xposition, Channel::Yrotation}});
  }
  return skeleton;
}

/// Each joint stands at its own angle. Those in `starts` begin to turn and to shift on the frame that it gives.
Pose chain_pose(const Skeleton& skeleton, const std::map<JointIndex, double>& starts, double frame) {
  Pose pose = rest_pose(skeleton);
  for (JointIndex joint = 0; joint < pose.size(); ++joint) {
    const double moved = starts.contains(joint) ? std::max(frame - starts.at(joint), 0.0) / 100 : 0;
    pose.set(joint, {Vec3(moved, 1, 0), yaw_rotation(0.1 * static_cast<double>(joint) + moved)});
  }
  pose.curves[0] = static_cast<float>(frame / kTrackFrames);
  return pose;
}

Tracks chain_tracks(const Skeleton& skeleton, const std::map<JointIndex, double>& starts) {
  Tracks tracks(skeleton, kTrackFrames);
  for (std::size_t frame = 0; frame < kTrackFrames; ++frame) {
    tracks.write(frame, chain_pose(skeleton, starts, static_cast<double>(frame)));
  }
  return tracks;
}

TEST_CASE("joints that start to move at any time, or never, are all sampled as they were written") {
  const Skeleton skeleton = free_chain(20);
  const auto starts = GENERATE(as<std::map<JointIndex, double>>(), std::map<JointIndex, double>{},
                               std::map<JointIndex, double>{{0, 0}}, std::map<JointIndex, double>{{19, 998}},
                               std::map<JointIndex, double>{{3, 500}, {4, 0}, {11, 20}, {18, 700}});
  const Tracks tracks = chain_tracks(skeleton, starts);
  for (const double frame : {0.0, 10.5, 499.5, 500.25, 998.5, 999.0}) {
    const Pose expected = chain_pose(skeleton, starts, frame);
    Pose pose = rest_pose(skeleton);
    tracks.sample(frame, pose);
    CHECK(widest_gap(pose, expected) < 1e-5F);
    CHECK(pose.curves[0] == Approx(frame / kTrackFrames).margin(1e-6));
    CHECK(pose.curves[1] == 0.25F);
    for (JointIndex joint = 0; joint < pose.size(); ++joint) {
      CHECK(angle_between(pose.rotations[joint], expected.rotations[joint]) < 1e-5F);
      CHECK(angle_between(tracks.sample(frame, joint).rotation, expected.rotations[joint]) < 1e-5F);
      CHECK(tracks.sample(frame, joint).position == Near{expected.positions[joint]});
    }
  }
}

TEST_CASE("only what moves takes memory for each frame") {
  constexpr std::size_t kJoints = 500;
  const std::size_t once = kJoints * (16 + 12) + 2 * sizeof(float);
  CHECK(chain_tracks(free_chain(kJoints), {{7, 0}, {300, 900}}).bytes() == once + kTrackFrames * (2 * (16 + 12) + 4));
}

TEST_CASE("a frame that is written again may set a still joint moving") {
  const Skeleton skeleton = free_chain(3);
  Tracks tracks = chain_tracks(skeleton, {});
  Pose changed = chain_pose(skeleton, {}, 0);
  changed.positions[1].x = 5;
  tracks.write(0, changed);
  CHECK(tracks.sample(0, 1).position == near(5, 1, 0));
  CHECK(tracks.sample(1, 1).position == near(0, 1, 0));
  CHECK(tracks.sample(999, 1).position == near(0, 1, 0));
}

}  // namespace
}  // namespace mocapd::testing
