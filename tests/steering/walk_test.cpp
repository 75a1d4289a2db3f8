// Walks to random marks, measured as the manual's figures are.

#include <numeric>
#include <random>

#include "steering/walk/walk_maker.hpp"
#include "support/error.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/walking.hpp"

namespace mocapd::testing {
namespace {

constexpr Seconds kFrame = 1.0_s / 30;

/// For each frame, on a leg of kStandardLeg.
struct Smoothness {
  std::vector<double> skates;  ///< The speed of the stillest toe or heel.
  std::vector<double> jolts;   ///< The joints' mean acceleration.

  void add(const Rig& rig, const std::vector<Pose>& worlds) {
    for (std::size_t frame = 2; frame < worlds.size(); ++frame) {
      const auto step = [&](std::size_t at, JointIndex joint) {
        return (worlds[at].positions[joint] - worlds[at - 1].positions[joint]) / rig.size();
      };
      double skate = 1e9;
      for (const Side side : kSides) {
        for (const Part part : {Part::Foot, Part::Toes}) {
          skate = std::min(skate, glm::length(ground_of(step(frame, rig.humanoid->map(part, side)))));
        }
      }
      double jolt = 0;
      for (JointIndex joint = 0; joint < rig.skeleton.size(); ++joint)
        jolt += glm::distance(step(frame, joint), step(frame - 1, joint));
      skates.push_back(skate / kFrame.count());
      jolts.push_back(jolt / static_cast<double>(rig.skeleton.size()) / std::pow(kFrame.count(), 2));
    }
  }

  double mean_skate() const { return std::reduce(skates.begin(), skates.end()) / static_cast<double>(skates.size()); }
  double high_jolt() {
    std::ranges::sort(jolts);
    return jolts[jolts.size() * 99 / 100];
  }
};

void add_capture(const Capture& capture, Seconds in, Seconds out, Smoothness& smoothness) {
  std::vector<Pose> worlds;
  Pose pose(capture.skeleton().size());
  for (Seconds time = in; time <= out; time += kFrame) {
    capture.clip.sample(time, pose);
    worlds.push_back(to_world(capture.skeleton(), pose));
  }
  smoothness.add(*capture.rig, worlds);
}

/// Each takes over from the last. It checks where they end, and how far they go.
Smoothness walk_to_random_marks(const Gait& gait, int count) {
  const Rig& rig = gait.rig();
  std::mt19937 random(5);
  std::uniform_real_distribution<double> unit;
  std::vector<Pose> worlds;
  WalkStart start;
  Figure figure(rig.skeleton);
  for (int n = 0; n < count; ++n) {
    const double distance = 0.3 * std::pow(10 / 0.3, unit(random));
    const double way = 2 * kPi * unit(random);
    const Mark mark{.to = start.waypoint.position + distance * GroundPoint(std::sin(way), std::cos(way)),
                    .yaw = 360 * unit(random)};
    const Walk walk = gait.walk_to(start, mark);
    const int frames = static_cast<int>(std::lround(walk.arrival / kFrame));
    double path = 0;
    for (int frame = 0; frame < frames; ++frame) {
      walk.sample(rig, kFrame * frame, figure);
      worlds.push_back(to_world(rig.skeleton, figure.pose));
      if (frame > 0) path += glm::length(ground_of(worlds.back().positions[0] - worlds.end()[-2].positions[0]));
    }
    CHECK(path <= 1.3 * distance + 1.5);
    CHECK(glm::distance(ground_of(worlds.back().positions[0]), *mark.to) < 0.02);
    CHECK(std::abs(std::remainder(heading_of(worlds.back().rotations[0]) - *mark.yaw, 360)) < 3);
    start = walk.start_at(rig, kFrame * frames);
  }
  Smoothness smoothness;
  smoothness.add(rig, worlds);
  return smoothness;
}

TEST_CASE("three captured steps are enough to reach any mark with planted feet") {
  Smoothness captured;
  add_capture(*real_capture("01_03"), kRealWalk.first, kRealWalk.second, captured);
  Smoothness walked = walk_to_random_marks(*three_steps(), 15);
  CHECK(walked.mean_skate() < 0.03);
  CHECK(walked.high_jolt() < 1.3 * captured.high_jolt());
}

TEST_CASE("the corpus's starts, stops and turns reach marks as smoothly as they were captured") {
  std::vector<std::shared_ptr<const Capture>> captures = corpus_locomotion();
  if (captures.empty()) {
    WARN("skipped: the corpus is absent");
    return;
  }
  // The runs are left out, since their own jolts would hide any.
  captures.erase(captures.begin(), captures.end() - 3);
  Smoothness captured;
  for (const auto& capture : captures) add_capture(*capture, capture->start(), capture->clip.duration(), captured);
  const std::shared_ptr<const Gait> gait = gait_of(captures);
  CHECK(gait->survey().lacks().empty());
  Smoothness walked = walk_to_random_marks(*gait, 15);
  CHECK(walked.mean_skate() < 0.03);
  CHECK(walked.high_jolt() < 1.3 * captured.high_jolt());
}

TEST_CASE("a short step aside moves both feet, and leaves them under the hips") {
  const Gait& gait = *three_steps();
  const Rig& rig = gait.rig();
  const Walk walk = gait.walk_to({}, {.to = GroundPoint(GENERATE(-0.4, 0.4), 0)});
  Figure figure(rig.skeleton);
  walk.sample(rig, walk.arrival + 100_s, figure);
  for (const Leg& leg : rig.humanoid->legs) {
    const Vec3 span =
        world_point(rig.skeleton, figure.pose, {leg.end}) - world_point(rig.skeleton, figure.pose, {leg.upper});
    CHECK(glm::length(ground_of(span)) < 0.17);
  }
  CHECK(figure.contacts == 3);
}

TEST_CASE("leaping, and gliding without a step, are no locomotion") {
  const auto glide =
      animated(person(), 3, 30, [](double seconds, Pose& pose) { pose.positions[0].z = static_cast<float>(seconds); });
  CHECK_THROWS_AS(gait_of({glide}), InputError);
  CHECK_THROWS_AS(gait_of({real_capture("01_01")}), InputError);
}

}  // namespace
}  // namespace mocapd::testing
