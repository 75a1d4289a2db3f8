#include "clip_checks.hpp"
#include "formats/bva/bva_writer.hpp"
#include "formats/bvh/bvh_writer.hpp"
#include "formats/text/frame_table.hpp"
#include "support/text.hpp"

namespace mocapd::test {
namespace {

std::string as_utf16(const std::string& ascii, bool big_endian) {
  std::string bytes;
  for (const char c : ascii) bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

Clip one_joint(const std::string& channels, const std::string& rows, std::size_t frames = 1) {
  return clip_from("ROOT a { OFFSET 1 2 3 CHANNELS " + channels + " } MOTION Frames: " + std::to_string(frames) +
                   " Frame Time: 1\n" + rows)
      .clip;
}

}  // namespace

TEST_CASE("rotations multiply in each joint's listed order") {
  const ClipFile file = clip_from(kArm);
  CHECK(file.warnings.empty());
  CHECK(file.clip.rate == 30);
  CHECK(file.clip.duration().count() == Approx(2.0 / 30));
  check_near(world_of(file.clip, "Head", 0).position, {1, 2.5, 0});
  // Rz(90) takes Y to -X and X to Y.
  check_near(world_of(file.clip, "Head", 1).position, {1.5 - 2.5, 2 + 1, 3});
  // The hips' Rz Rx takes Y to Z. The chest's Rx Ry takes X to -Z, then to Y.
  check_near(world_of(file.clip, "Chest", 2).position, {3, 4, 6 + 2.5});
  check_near(world_of(file.clip, "Head", 2).position, {3, 4, 6 + 2.5 + 1});
}

TEST_CASE("every way of saving a BVH file gives the same clip") {
  const std::vector<std::pair<std::string, std::string>> forms = {
      {"CRLF", replaced(kArm, "\n", "\r\n")},
      {"CR", replaced(kArm, "\n", "\r")},
      {"mixed line ends", replaced(kArm, "0\n", "0\r\n")},
      {"no final newline", kArm.substr(0, kArm.size() - 1)},
      {"a byte order mark", "\xEF\xBB\xBF" + kArm},
      {"UTF-16 LE", "\xFF\xFE" + as_utf16(kArm, false)},
      {"UTF-16 BE", "\xFE\xFF" + as_utf16(kArm, true)},
      {"UTF-16 with no mark", as_utf16(kArm, false)},
      {"Ctrl-Z", kArm + "\x1A"},
      {"tabs", replaced(kArm, " ", "\t")},
      {"no-break spaces", replaced(kArm, " ", "\xC2\xA0")},
      {"a no-break space after a brace on the name's line", replaced(kArm, "\n{\n", " {\xC2\xA0")},
      {"Latin-1 no-break spaces", replaced(kArm, " ", "\xA0")},
      {"blank lines and trailing spaces", replaced(kArm, "\n", " \n\n")},
      {"comments", "# By hand\n" + replaced(replaced(kArm, " 30\n", " 30 // Last\n"), "Frames: 3", "Frames: 3#all")},
      {"a brace on the name's line", replaced(replaced(kArm, "Hips\n{", "Hips {"), "Chest\n  {", "Chest{")},
      {"End Site5", replaced(kArm, "End Site", "End Site5")},
      {"a named end site", replaced(kArm, "End Site", "End Site Head end")},
      {"a wrapped frame", replaced(kArm, " 90 0 0 0 ", " 90\n0 0\n0 ")},
      {"decimal commas", replaced(kArm, ".", ",")},
      {"plus signs", replaced(replaced(kArm, " 90", " +90.0"), "2.5", "+2.5")},
      {"exponents", replaced(replaced(kArm, "1.5", "150000e-005"), "2.5", ".25E+1")},
      {"long decimals", replaced(kArm, "1.5", "1.50000000000000000000")},
      {"no leading zero", replaced(kArm, "0.0", ".0")},
      {"colons apart", replaced(kArm, ":", " :")},
      {"colons against numbers", replaced(kArm, ": ", ":")},
  };
  const Clip clean = clip_from(kArm).clip;
  for (const auto& [form, text] : forms) {
    CAPTURE(form);
    const ClipFile file = clip_from(text);
    CHECK(file.warnings.empty());
    check_same_motion(file.clip, clean);
    CHECK(file.clip.skeleton[2].end_site == Vec3(0, 0.5, 0));
  }
}

TEST_CASE("keywords may be in any case") {
  const std::string names = replaced(replaced(to_lower(kArm), "hips", "Hips"), "chest", "Chest");
  check_same_motion(clip_from(replaced(names, "head", "Head")).clip, clip_from(kArm).clip);
}

TEST_CASE("a leaf needs no end site") {
  const Clip clip = clip_from(replaced(kArm, "End Site\n      {\n        OFFSET 0 0.5 0\n      }", "")).clip;
  CHECK_FALSE(clip.skeleton[2].end_site);
  check_same_motion(clip, clip_from(kArm).clip);
}

TEST_CASE("a name is the rest of its line, and survives being written") {
  const std::string name = GENERATE(as<std::string>(), "Bip01 L Thigh", "rig:spine.001", ":Chest", "End", "bend end",
                                    "MOTION", "上半身", "voilà", "a{", "{ b }", "#1", "=1+1");
  const Clip clip = clip_from(replaced(kArm, "Chest", name)).clip;
  CHECK(clip.skeleton[1].name == name);
  check_same_motion(clip_from(written(write_bvh, whole(clip))).clip, clip);
  check_same_motion(clip_from(written(write_bva, whole(clip))).clip, clip);
}

TEST_CASE("names become valid and unique") {
  CHECK(clip_from(replaced(kArm, "Head", "T\xEAte\xA0")).clip.skeleton[2].name == "Tête");
  CHECK(clip_from(replaced(kArm, "Head", "")).clip.skeleton[2].name == "Joint");

  const ClipFile twice = clip_from(replaced(kArm, "Head", "Hips"));
  CHECK(twice.clip.skeleton.names() == std::vector<std::string>{"Hips", "Chest", "Hips_2"});
  CHECK_THAT(twice.warnings.at(0), mentions(R"(clip:10:10: the name "Hips" is taken)"));

  const std::string longest = repeated("é", 127) + "x";
  const Clip clip = clip_from(replaced(replaced(kArm, "Chest", longest), "Head", longest)).clip;
  CHECK(clip.skeleton[2].name == repeated("é", 126) + "_2");
}

TEST_CASE("a position channel replaces its own axis of the offset") {
  check_near(world_of(one_joint("1 Yposition", "7"), "a", 0).position, {1, 7, 3});
  check_near(world_of(one_joint("3 Zposition Xrotation Xposition", "7 8 9"), "a", 0).position, {9, 2, 7});
}

TEST_CASE("joints below the root keep their translation") {
  const Clip clip = clip_from(R"(ROOT a { OFFSET 0 0 0 CHANNELS 1 Zrotation
    JOINT b { OFFSET 0 1 0 CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation } }
    MOTION Frames: 1 Frame Time: 1
    90 0 4 0 0 0 0)")
                        .clip;
  check_near(world_of(clip, "b", 0).position, {-4, 0, 0});
}

TEST_CASE("several roots and joints without channels load") {
  const Clip clip = clip_from(R"(HIERARCHY
    ROOT a { OFFSET 0 0 0 CHANNELS 1 Xposition JOINT fixed { OFFSET 0 1 0 CHANNELS 0 } }
    ROOT b { OFFSET 0 0 5 CHANNELS 1 Xposition }
    MOTION Frames: 1 Frame Time: 1
    2 3)")
                        .clip;
  check_near(world_of(clip, "fixed", 0).position, {2, 1, 0});
  check_near(world_of(clip, "b", 0).position, {3, 0, 5});
}

TEST_CASE("scale channels are passed over, with a warning if they scale") {
  const std::string head = "ROOT a { OFFSET 0 0 0 CHANNELS 2 Xscale Yposition } MOTION Frames: 1 Frame Time: 1\n";
  CHECK(clip_from(head + "1 5").warnings.empty());
  const ClipFile file = clip_from(head + "2 5");
  check_near(world_of(file.clip, "a", 0).position, {0, 5, 0});
  CHECK_THAT(file.warnings.at(0), mentions("scale channels are ignored"));
}

TEST_CASE("an angle that wraps is sampled by the short way") {
  const Clip clip = one_joint("1 Yrotation", "170\n-170", 2);
  check_near(clip.sample_world(0.5_s, 0).rotation * Vec3(1, 0, 0), {-1, 0, 0});
}

TEST_CASE("one frame is a pose, and none is the rest pose") {
  CHECK(one_joint("1 Xposition", "7").duration().count() == 0);
  const Clip still = one_joint("1 Xposition", "", 0);
  CHECK(still.frames() == 1);
  check_near(world_of(still, "a", 0).position, {1, 2, 3});
}

TEST_CASE("whole rows are kept when the count is wrong or a row is short") {
  const Clip clean = clip_from(kArm).clip;
  SECTION("too many or too few are claimed") {
    const std::string claim = GENERATE("1", "9");
    const ClipFile file = clip_from(replaced(kArm, "Frames: 3", "Frames: " + claim));
    check_same_motion(file.clip, clean);
    CHECK_THAT(file.warnings.at(0), mentions("clip:22:1: the file claims " + claim + " frames but has 3 whole rows"));
  }
  SECTION("in the middle") {
    const ClipFile file = clip_from(replaced(kArm, "1.5 2 3", "7 7 nan 7 7\n1.5 2 3"));
    check_same_motion(file.clip, clean);
    CHECK(file.warnings == std::vector<std::string>{"clip:25:1: this row is left out: it has 5 numbers and not 12"});
  }
  SECTION("at the end, wherever the file was cut off") {
    const std::string row = "-1.5e-005 -2 3 4 5 6 7 8 9 10 11 -";
    for (std::size_t length = 1; length <= row.size(); ++length) {
      CAPTURE(length);
      check_same_motion(clip_from(kArm + row.substr(0, length)).clip, clean);
    }
  }
}

TEST_CASE("a value that is not a number is bridged") {
  const std::string gap = GENERATE("nan", "-NaN", "-nan(ind)", "inf", "1.#QNAN", "-1.#IND00");
  const ClipFile file = clip_from(replaced(kArm, "1.5", gap));
  check_same_motion(file.clip, clip_from(kArm).clip);
  CHECK_THAT(file.warnings.at(0), mentions("clip:25:1: a value that is not a number is bridged"));
}

TEST_CASE("a bridge takes the short way round, and holds at the ends") {
  const Clip turning = one_joint("1 Yrotation", "170\nnan\n-170", 3);
  check_near(world_of(turning, "a", 1).rotation * Vec3(1, 0, 0), {-1, 0, 0});
  const Clip moving = one_joint("1 Xposition", "nan\n4\n6\nnan", 4);
  CHECK(world_of(moving, "a", 0).position.x == 4);
  CHECK(world_of(moving, "a", 3).position.x == 6);
}

TEST_CASE("a rounded frame time snaps to its standard rate") {
  const std::vector<std::pair<double, double>> snapped = {
      {0.033333, 30}, {0.0333, 30}, {.0083333, 120},  {0.00833, 120}, {0.0167, 60},
      {0.016666, 60}, {0.0417, 24}, {0.04166667, 24}, {0.008, 125},   {0.0333667, 30000.0 / 1001}};
  for (const auto& [seconds, rate] : snapped) CHECK(rate_from_frame_time(seconds) == rate);
  for (const double seconds : {0.033, 0.017, 0.012, 0.03335}) CHECK(rate_from_frame_time(seconds) == 1 / seconds);
}

TEST_CASE("a file that is read in parts, on all cores, keeps every row in its place") {
  constexpr std::size_t kFrames = 300'000;
  const std::string odd_one = GENERATE("", "\r\n \n", "# a comment\n", "7\n");
  std::string text = "ROOT a { OFFSET 0 0 0 CHANNELS 2 Xposition Yposition } MOTION Frames: 300000 Frame Time: 1\n";
  for (std::size_t frame = 0; frame < kFrames; ++frame)
    text += (frame == 200'000 ? odd_one : "") + std::to_string(frame) + " -0.5\n";
  const ClipFile file = clip_from(text);
  REQUIRE(file.clip.frames() == kFrames);
  CHECK(file.warnings.size() == (odd_one == "7\n" ? 1 : 0));
  std::size_t astray = 0;
  for (std::size_t frame = 0; frame < kFrames; ++frame)
    astray += file.clip.pose_at_frame(frame).positions[0] == Vec3(frame, -0.5, 0) ? 0 : 1;
  CHECK(astray == 0);
}

TEST_CASE("a range is given raw and unwrapped") {
  const std::string text = "ROOT a { OFFSET 0 0 0 CHANNELS 2 Xposition Yrotation } MOTION Frames: 3 Frame Time: 1\n";
  const ClipFile file = clip_from(text + "0 160\n500 175\n0 -170", {.ranges = true});
  REQUIRE(file.angles.size() == 1);
  const ChannelRange range = file.angles[0].range_from(0);
  CHECK(range.low == -170);
  CHECK(range.high == 175);
  CHECK(range.unwrapped == 30);
  CHECK(file.angles[0].range_from(1).unwrapped == 15);
}

}  // namespace mocapd::test
