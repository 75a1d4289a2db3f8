#include "formats/repair/survey.hpp"

#include <fmt/format.h>

#include "clip_checks.hpp"

namespace mocapd::test {
namespace {

/// A figure of ordinary proportions, about 1.7 m tall, that walks along X with its soles on the floor.
struct Walker {
  enum class Bones { InOffsets, InBoth, InChannels, AddedToOffsets };

  double metres_per_unit = 1;
  double floor = 0;  ///< Metres.
  bool z_up = false;
  double pitch = 0;  ///< Of the hips, in degrees.
  bool t_pose_first = false;
  Bones bones = Bones::InOffsets;

  std::string lengths(const glm::dvec3& metres) const {
    const glm::dvec3 v = (z_up ? glm::dvec3(metres.x, -metres.z, metres.y) : metres) / metres_per_unit;
    return fmt::format("{} {} {} ", v.x, v.y, v.z);
  }

  ClipFile file() const {
    const std::string rotations = "Xrotation Yrotation Zrotation\n";
    const std::string six = "CHANNELS 6 Xposition Yposition Zposition " + rotations;
    std::string text = "ROOT Hips { OFFSET 0 0 0 " + six;
    std::string straight;
    std::string bent;
    const auto open = [&](const std::string& name, const glm::dvec3& bone) {
      text += "JOINT " + name + " { OFFSET " + (bones == Bones::InChannels ? "0 0 0 " : lengths(bone));
      text += bones == Bones::InOffsets ? "CHANNELS 3 " + rotations : six;
      const std::string position =
          bones == Bones::InOffsets ? "" : lengths(bones == Bones::AddedToOffsets ? glm::dvec3(0) : bone);
      straight += position + "0 0 0 ";
      bent += position + (name.ends_with("Arm") ? "0 0 40 " : "0 0 0 ");
    };
    const auto close = [&](const glm::dvec3& tip, std::size_t joints) {
      text += "End Site { OFFSET " + lengths(tip) + repeated("}\n", joints + 1);
    };
    const std::array<std::pair<std::string, double>, 2> sides = {{{"Left", 1}, {"Right", -1}}};
    for (const auto& [side, x] : sides) {
      open(side + "UpLeg", {0.1 * x, 0, 0});
      open(side + "Leg", {0, -0.42, 0});
      open(side + "Foot", {0, -0.41, 0});
      close({0, -0.07, 0.15}, 3);
    }
    open("Spine", {0, 0.2, 0});
    for (const auto& [side, x] : sides) {
      open(side + "Arm", {0.18 * x, 0.3, 0});
      open(side + "ForeArm", {0.3 * x, 0, 0});
      open(side + "Hand", {0.25 * x, 0, 0});
      close({0.15 * x, 0, 0}, 3);
    }
    open("Head", {0, 0.4, 0});
    close({0, 0.2, 0}, 3);

    text += "MOTION Frames: 8 Frame Time: 0.1\n";
    for (int frame = 0; frame < 8; ++frame) {
      text += lengths({0.1 * frame, 0.9 + floor, 0}) + fmt::format("{} 0 0 ", pitch) +
              (frame == 0 && t_pose_first ? straight : bent) + '\n';
    }
    return clip_from(text);
  }

  Survey survey(const ClipSettings& settings = {}) const {
    ClipFile read = file();
    return survey_clip(read, settings);
  }

  Capture capture(const ClipSettings& settings = {}) const {
    ClipFile read = file();
    const Survey found = survey_clip(read, settings);
    return to_capture("walker", std::move(read.clip), found);
  }
};

/// Where the head is on the stage in frame 5. For a figure that is rightly understood, it is at kHeadOnStage.
Vec3 head_of(const Capture& capture) { return world_of(capture.clip, "Head", 5).position; }
constexpr Vec3 kHeadOnStage(0.5, 1.5, 0);

}  // namespace

TEST_CASE("the unit is the standard one that makes a person") {
  const Walker walker{.metres_per_unit = GENERATE(1.0, 0.0254, 0.01, 0.001)};
  CHECK(walker.survey().metres_per_unit == walker.metres_per_unit);
  CHECK(walker.survey().unit_source == Survey::UnitSource::Standard);
  check_near(head_of(walker.capture()), kHeadOnStage);
}

TEST_CASE("a figure in no standard unit is scaled to 1.7 m, whatever its pose, unless its unit is given") {
  const Walker walker{.metres_per_unit = 0.056444};
  const Survey survey = walker.survey();
  CHECK(survey.unit_source == Survey::UnitSource::Scaled);
  CHECK(survey.height * survey.metres_per_unit == Approx(1.7));
  CHECK(survey.metres_per_unit == Approx(0.056444).epsilon(0.1));
  CHECK(Walker{.metres_per_unit = 0.056444, .pitch = 50}.survey().metres_per_unit == survey.metres_per_unit);
  check_near(head_of(walker.capture({.metres_per_unit = 0.056444})), kHeadOnStage);
}

TEST_CASE("a unit that the file states comes before a guess, and after a setting") {
  ClipFile file = Walker().file();
  file.metres_per_unit = 0.0254;
  CHECK(survey_clip(file, {}).metres_per_unit == 0.0254);
  CHECK(survey_clip(file, {.metres_per_unit = 0.01}).metres_per_unit == 0.01);
}

TEST_CASE("Z up is detected and turned") {
  CHECK(Walker().survey().up == kYUp);
  const Walker walker{.z_up = true};
  CHECK(walker.survey().up == kZUp);
  check_near(head_of(walker.capture()), kHeadOnStage);
  check_near(head_of(walker.capture({.up = kYUp, .floor = 0})), {0.5, 0, 1.5});
}

TEST_CASE("a figure that lies on the floor is not Z up") {
  CHECK(Walker{.floor = -0.7, .pitch = 90}.survey().up == kYUp);
}

TEST_CASE("a rest pose along Y may move in a world with Z up") {
  const Survey survey = Walker{.pitch = 90}.survey();
  CHECK(survey.up == kZUp);
  CHECK_FALSE(survey.rest_pose_follows_up);
}

TEST_CASE("a clip moves to the floor only when it is plainly off it") {
  for (const double floor : {-0.9, -0.2, 0.3}) {
    const Walker walker{.metres_per_unit = 0.01, .floor = floor};
    CHECK(walker.survey().floor == Approx(100 * floor).margin(1e-3));
    check_near(head_of(walker.capture()), kHeadOnStage);
  }
  for (const double floor : {-0.04, 0.06}) {
    check_near(head_of(Walker{.floor = floor}.capture()), kHeadOnStage + Vec3(0, floor, 0));
  }
  check_near(head_of(Walker{.floor = 2}.capture({.floor = 0})), kHeadOnStage + Vec3(0, 2, 0));
  check_near(head_of(Walker{.floor = 0.02}.capture({.floor = 0.02})), kHeadOnStage);
}

TEST_CASE("what is not a humanoid has its floor measured, and stays where it is") {
  ClipFile file = clip_from("ROOT kite { OFFSET 0 0 0 CHANNELS 1 Yposition } MOTION Frames: 2 Frame Time: 1\n5\n6");
  const Survey survey = survey_clip(file, {});
  CHECK(survey.floor == 5);
  CHECK_FALSE(survey.moves_to_floor);
}

TEST_CASE("a leading T-pose is left out of the take") {
  CHECK(Walker().capture().first_frame == 0);
  CHECK(Walker().capture({.leading_t_pose = true}).first_frame == 1);
  CHECK(Walker{.t_pose_first = true}.capture().first_frame == 1);
  CHECK(Walker{.t_pose_first = true}.capture({.leading_t_pose = false}).first_frame == 0);
}

TEST_CASE("bones may be in the offsets, in the channels, or in their sum") {
  using enum Walker::Bones;
  const Walker walker{.bones = GENERATE(InBoth, InChannels, AddedToOffsets)};
  CHECK(walker.survey().adds_positions == (walker.bones == AddedToOffsets));
  CHECK(walker.survey().height == Approx(Walker().survey().height));
  check_same_motion(walker.capture().clip, Walker().capture().clip);
}

TEST_CASE("the meaning of position channels and the rate can be set") {
  using enum Walker::Bones;
  const ClipSettings added{.metres_per_unit = 1, .floor = 0, .add_positions = true};
  check_near(head_of(Walker{.bones = InBoth}.capture(added)), {0.5, 0.9 + 2 * 0.6, 0});
  const ClipSettings literal{.metres_per_unit = 1, .floor = 0, .add_positions = false};
  check_near(head_of(Walker{.bones = AddedToOffsets}.capture(literal)), {0.5, 0.9, 0});
  CHECK(Walker().capture({.rate = 70}).clip.duration().count() == Approx(0.1));
}

TEST_CASE("units and axes are parsed by name") {
  CHECK(parse_units("Inches") == 0.0254);
  CHECK(parse_units("0,056444") == 0.056444);
  for (const char* text : {"", "0", "nan", "furlong"}) CHECK_THROWS_WITH(parse_units(text), mentions("m, cm, mm, in"));
  CHECK(parse_axis("-Z") == SignedAxis{2, true});
  CHECK_THROWS_WITH(parse_axis("w"), R"(expected x, y, z, -x, -y or -z, but found "w")");
}

}  // namespace mocapd::test
