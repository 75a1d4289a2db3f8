#pragma once

#include <random>
#include <string>

#include "formats/clip_file.hpp"
#include "formats/writers.hpp"
#include "tests/support/catch.hpp"

namespace mocapd::test {

/// Reads `bytes` as if they were a file called "clip".
inline ClipFile clip_from(const std::string& bytes, const ReadOptions& options = {}) {
  std::string storage;
  return read_clip({"clip", text_of_file(bytes, storage)}, options);
}

/// With every `from` changed to `to`. There must be one, or a test would check the clean file against itself.
inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  REQUIRE_THAT(text, mentions(from));
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

inline std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  for (std::size_t n = 0; n < times; ++n) all += text;
  return all;
}

inline Performance whole(const Clip& clip) { return perform(clip, 0_s, clip.duration(), clip.rate); }

inline std::string written(void (*write)(const Performance&, const Sink&), const Performance& performance) {
  std::string text;
  write(performance, [&](std::string_view bytes) { text += bytes; });
  return text;
}

inline Transform world_of(const Clip& clip, const std::string& joint, std::size_t frame) {
  return to_world(clip.skeleton, clip.pose_at_frame(frame))[clip.skeleton.find(joint).value()];
}

inline std::string parent_of(const Clip& clip, const std::string& joint) {
  const JointIndex parent = clip.skeleton[clip.skeleton.find(joint).value()].parent;
  return parent == kNoJoint ? "" : clip.skeleton[parent].name;
}

inline void check_near(const Vec3& found, const Vec3& expected, float tolerance = 1e-4F) {
  CAPTURE(found.x, found.y, found.z, expected.x, expected.y, expected.z);
  CHECK(glm::distance(found, expected) <= tolerance);
}

/// Every joint of `expected` is in `found`, at the same place in the world on every frame.
inline void check_same_motion(const Clip& found, const Clip& expected, float tolerance = 1e-4F) {
  REQUIRE(found.frames() == expected.frames());
  CHECK(found.rate == expected.rate);
  std::size_t astray = 0;
  for (std::size_t frame = 0; frame < expected.frames(); ++frame) {
    for (const Joint& joint : expected.skeleton.joints) {
      const Transform a = world_of(found, joint.name, frame);
      const Transform b = world_of(expected, joint.name, frame);
      const bool agrees = glm::distance(a.position, b.position) <= tolerance &&
                          angle_between(a.rotation, b.rotation) <= to_radians(0.01);
      if (!agrees) ++astray;
    }
  }
  CHECK(astray == 0);
}

/// The same numbers for a seed with any standard library, which its distributions do not promise.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  std::size_t below(std::size_t count) { return engine_() % count; }
  double within(double reach) { return reach * (static_cast<double>(below(2'000'001)) / 1e6 - 1); }
  glm::dvec3 vector(double reach) { return {within(reach), within(reach), within(reach)}; }

 private:
  std::mt19937 engine_;
};

inline constexpr std::array<std::array<int, 3>, 6> kOrders = {
    {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}};

/// Three joints in a line. Its poses are worked out in the first test of bvh_test.cpp.
inline const std::string kArm = R"(HIERARCHY
ROOT Hips
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Chest
  {
    OFFSET 0 2.5 0
    CHANNELS 3 Xrotation Yrotation Zrotation
    JOINT Head
    {
      OFFSET 1 0 0
      CHANNELS 3 Zrotation Xrotation Yrotation
      End Site
      {
        OFFSET 0 0.5 0
      }
    }
  }
}
MOTION
Frames: 3
Frame Time: 0.033333
0 0 0 0 0 0 0 0 0 0 0 0
1.5 2 3 90 0 0 0 0 0 10 20 30
3 4 6 90 90 0 90 90 0 20 40 60
)";

}  // namespace mocapd::test
