#include <fmt/format.h>

#include "clip_checks.hpp"
#include "support/error.hpp"

namespace mocapd::test {

TEST_CASE("a BVH error gives the place, what was expected and what was found") {
  const std::vector<std::array<std::string, 3>> faults = {
      {"HIERARCHY", "<html>",
       R"(clip:1:1: expected "HIERARCHY", which starts a BVH file, or "Segment:", which starts a BVA file, but found "<html>")"},
      {"0 2.5 0", "0 2.5", R"(clip:9:5: expected a number, for the three of an OFFSET, but found "CHANNELS")"},
      {"0 2.5 0", "0 1.#IND 0", R"(clip:8:14: expected a number, for the three of an OFFSET, but found "1.#IND")"},
      {"3 Xrotation", "3 Wrotation",
       R"(clip:9:16: expected a channel, such as Xposition or Zrotation, but found "Wrotation")"},
      {"Zposition", "Xposition",
       "clip:5:34: expected up to three rotations and each position once, but found another Xposition"},
      {"}\nMOTION", "MOTION",
       R"(clip:20:1: expected "JOINT", "End Site" or the "}" that closes "Hips", but found "MOTION")"},
      {"MOTION", "}", R"(clip:21:1: expected "MOTION" or another "ROOT", but found "}")"},
      {"Frame Time: 0.033333\n", "", R"(clip:23:1: expected "Frame Time:", but found "0")"},
      {"0.033333", "-1", "clip:23:13: expected a frame time from 1e-05 to 3600 seconds, but found -1"},
      {"1.5 2 3", "1.5 2 3x", R"(clip:25:7: expected a number, but found "3x")"},
      {"1.5 2 3", "1.5 2 \x1B[2J", R"(clip:25:7: expected a number, but found "\x1b[2J")"},
      {"1.5 2 3", "1.5 2 3e30", R"(clip:25:7: expected a number up to 1e+09, but found "3e30")"},
      {" 30\n", " 30 40\n",
       R"(clip:25:31: expected the end of the row after 12 numbers, one for each channel, but found "40")"},
      {"CHANNELS 3 Xrotation", "CHANNELS 4 Xposition Xrotation",
       "clip:24:1: expected a row of 13 numbers, one for each channel, but found 12"},
  };
  for (const auto& [from, to, message] : faults) CHECK_THROWS_WITH(clip_from(replaced(kArm, from, to)), message);
}

TEST_CASE("lines are counted for every line end, and columns in characters") {
  const std::string line_end = GENERATE("\n", "\r\n", "\r");
  const std::string text = replaced("HIERARCHY\n\nROOT éé { OFFSET ? }", "\n", line_end);
  CHECK_THROWS_WITH(clip_from(text), mentions("clip:3:18:"));
}

TEST_CASE("a file that is cut off before its first whole row is refused") {
  for (std::size_t length = 0; length < kArm.find("\n1.5") - 1; ++length) {
    CHECK_THROWS_AS(clip_from(kArm.substr(0, length)), InputError);
  }
}

TEST_CASE("short rows are not mistaken for wrapped ones") {
  const std::string head = "ROOT a { OFFSET 0 0 0 CHANNELS 2 Xposition Yposition } MOTION Frames: 4 Frame Time: 1\n";
  CHECK_THROWS_WITH(clip_from(head + "1\n2\n3\n4"), mentions("clip:2:1: expected a row of 2 numbers"));
}

TEST_CASE("two billion frames are refused at the header") {
  CHECK_THROWS_WITH(clip_from(replaced(kArm, "Frames: 3", "Frames: 2000000000")),
                    "clip:22:9: expected the number of frames, a whole number up to the limit of 20000000, but found "
                    "\"2000000000\"");
}

TEST_CASE("a claim within the limit takes no memory of its own") {
  CHECK(clip_from(replaced(kArm, "Frames: 3", "Frames: 20000000")).clip.tracks.bytes() < 1000);
}

TEST_CASE("joints are limited in depth, number and name") {
  const auto joints = [](std::size_t count, const std::string& close) {
    std::string text = "ROOT root {\n";
    for (std::size_t n = 1; n < count; ++n) text += fmt::format("JOINT j{} {{ {}\n", n, close);
    return text;
  };
  const std::string motion = "MOTION Frames: 0 Frame Time: 1";
  CHECK(clip_from(joints(512, "") + repeated("}", 512) + motion).clip.skeleton.size() == 512);
  CHECK_THROWS_WITH(clip_from("ROOT a {\n" + repeated("JOINT a {\n", 1'000'000)),
                    "clip:513:6: joints are nested deeper than the limit of 512");

  const ClipFile widest = clip_from(joints(2048, "}") + "}" + motion);
  CHECK(widest.clip.skeleton.size() == 2048);
  CHECK(widest.warnings.size() == 21);
  CHECK(widest.warnings.back() == "clip: and 2029 more warnings");
  CHECK_THROWS_WITH(clip_from(joints(2049, "}")), "clip:2049:6: there are more joints than the limit of 2048");
  CHECK_THROWS_WITH(clip_from(joints(2000, "}") + "} MOTION Frames: 100001"), mentions("the limit of 100000,"));

  CHECK_THROWS_WITH(clip_from(replaced(kArm, "Head", repeated("x", 256))), mentions("a name of up to 255 bytes"));
  CHECK_THROWS_WITH(clip_from(replaced(kArm, "Head", repeated("\xE9", 128))), mentions("a name of up to 255 bytes"));
}

}  // namespace mocapd::test
