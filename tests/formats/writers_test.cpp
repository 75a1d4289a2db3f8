#include <sstream>

#include <fmt/format.h>

#include "clip_checks.hpp"
#include "formats/bva/bva_writer.hpp"
#include "formats/bvh/bvh_writer.hpp"
#include "motion/segment_shape.hpp"

namespace mocapd::test {
namespace {

std::vector<Channel> random_channels(Dice& dice, bool is_root) {
  std::vector<Channel> channels;
  for (int axis = 0; axis < 3; ++axis) {
    if (is_root || dice.below(6) == 0) channels.push_back(position_channel(axis));
  }
  for (const int axis : kOrders[dice.below(6)]) {
    if (dice.below(8) > 0) channels.push_back(rotation_channel(axis));
  }
  return channels;
}

/// Any tree, with any order and number of channels on each joint. A third of the angles are at gimbal lock.
std::string random_bvh(Dice& dice) {
  std::string text = "HIERARCHY\n";
  std::vector<bool> is_angle;
  std::size_t open = 0;
  for (std::size_t joint = 0, joints = 1 + dice.below(16); joint < joints; ++joint) {
    for (; open > 1 && dice.below(3) == 0; --open) text += "}\n";
    const std::vector<Channel> channels = random_channels(dice, joint == 0);
    const glm::dvec3 offset = dice.vector(10);
    text += fmt::format("{} j{} {{ OFFSET {} {} {} CHANNELS {} ", open++ == 0 ? "ROOT" : "JOINT", joint, offset.x,
                        offset.y, offset.z, channels.size());
    for (const Channel channel : channels) {
      text += fmt::format("{}\n", name_of(channel));
      is_angle.push_back(is_rotation(channel));
    }
  }
  text += repeated("}", open) + "MOTION Frames: 6 Frame Time: 0.0333667\n";
  for (int frame = 0; frame < 6; ++frame, text += '\n') {
    for (const bool angle : is_angle) {
      const double value = dice.within(angle ? 400 : 10);
      text += fmt::format("{} ", angle && dice.below(3) == 0 ? std::copysign(90, value) : value);
    }
  }
  return text;
}

std::vector<double> numbers_after(const std::string& text, const std::string& last_label) {
  std::istringstream rows(text.substr(text.find('\n', text.find(last_label))));
  return {std::istream_iterator<double>(rows), {}};
}

}  // namespace

TEST_CASE("writing and then reading gives the same world poses") {
  const unsigned seed = GENERATE(range(0U, 100U));
  CAPTURE(seed);
  Dice dice(seed);
  const Clip clip = clip_from(random_bvh(dice)).clip;
  const float tolerance = 1e-4F * std::max(longest_reach(clip.skeleton), 10.0F);
  check_same_motion(clip_from(written(write_bvh, whole(clip))).clip, clip, tolerance);
  const Clip through_bva = clip_from(written(write_bva, whole(clip))).clip;
  check_same_motion(through_bva, clip, tolerance);
  check_same_motion(clip_from(written(write_bvh, whole(through_bva))).clip, clip, tolerance);
}

TEST_CASE("a change of axes turns every joint with the world") {
  const unsigned seed = GENERATE(range(0U, 20U));
  const bool with_joints = GENERATE(false, true);
  CAPTURE(seed, with_joints);
  Dice dice(seed);
  const Clip clip = clip_from(random_bvh(dice)).clip;
  const Clip turned = clip_from(written(write_bvh, turned_up(whole(clip), kZUp, with_joints))).clip;
  for (const Joint& joint : clip.skeleton.joints) {
    const Vec3 before = world_of(clip, joint.name, 3).position;
    check_near(world_of(turned, joint.name, 3).position, {before.x, -before.z, before.y}, 5e-3F);
  }
}

TEST_CASE("written curves neither wrap nor flip") {
  // A tumble of two turns, stored wrapped, whose middle angle passes through gimbal lock.
  std::string text = "ROOT a { OFFSET 0 0 0 CHANNELS 3 Zrotation Xrotation Yrotation } MOTION Frames: 73 Frame Time: 1";
  for (int frame = 0; frame <= 72; ++frame) text += fmt::format("\n20 {} -30", std::remainder(10 * frame, 360));
  const Clip clip = clip_from(text).clip;

  const std::vector<double> bvh = numbers_after(written(write_bvh, whole(clip)), "Frame Time");
  const std::vector<double> bva = numbers_after(written(write_bva, whole(clip)), "DEGREES");
  for (std::size_t frame = 0; frame <= 72; ++frame) {
    const Vec3 zxy(20, 10 * frame, -30);
    check_near(Vec3(bvh.at(6 * frame + 3), bvh.at(6 * frame + 4), bvh.at(6 * frame + 5)), zxy, 1e-3F);
    check_near(Vec3(bva.at(9 * frame + 5), bva.at(9 * frame + 3), bva.at(9 * frame + 4)), zxy, 1e-3F);
  }
}

TEST_CASE("a written frame time gives the same rate again") {
  Clip clip = clip_from(kArm).clip;
  for (const double rate : {1.0, 24000.0 / 1001, 30.0, 110.0, 125.0, 960.0, 1e5}) {
    clip.rate = rate;
    CHECK(clip_from(written(write_bvh, whole(clip))).clip.rate == rate);
  }
}

TEST_CASE("numbers are written plainly") {
  NumberLine line(Skeleton(), ' ');
  CHECK(line.degrees(-1e-9).degrees(100).degrees(0.00002).exactly(1e-7F).take() == "0 100 0.00002 0.0000001");
}

TEST_CASE("a segment's box runs from its pivot to the end of its bone") {
  const std::vector<SegmentShape> shapes = segment_shapes(clip_from(kArm).clip.skeleton);
  CHECK(shapes[0].bone == Vec3(0, 2.5, 0));
  check_near(shapes[0].low, {-0.3, 0, -0.3});
  check_near(shapes[0].high, {0.3, 2.5, 0.3});
  CHECK(shapes[2].bone == Vec3(0, 0.5, 0));
}

TEST_CASE("a leaf with no end site gets a short bone, and a marker a shorter one") {
  const auto bone_with = [](const std::string& channel) {
    const std::string joints = "ROOT a { OFFSET 0 0 0 JOINT b { OFFSET 0 -50 0 CHANNELS 1 " + channel + " } }";
    return segment_shapes(clip_from(joints + " MOTION Frames: 0 Frame Time: 1").clip.skeleton)[1].bone;
  };
  check_near(bone_with("Xrotation"), {0, -15, 0});
  check_near(bone_with("Xposition"), {0, -0.5, 0});
}

}  // namespace mocapd::test
