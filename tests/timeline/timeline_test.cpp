#include "support/error.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/near.hpp"

namespace mocapd::testing {
namespace {

constexpr double kWeek = 7 * 24 * 3600;

Vec3 hips_at(const Timeline& timeline, double seconds) { return world_at(timeline, seconds).positions[0]; }
ItemId item_at(const Timeline& timeline, double seconds) {
  return timeline.playlist().items[timeline.play(timeline.play_at(timeline.moment_after(Seconds(seconds)))).item].id;
}
double heading_at(const Timeline& timeline, double seconds) {
  return heading_of(world_at(timeline, seconds).rotations[0]);
}

TEST_CASE("a cut starts where the last ended and faces the way it faced") {
  // The first cut ends at z = 1, facing 90 degrees. The second was captured facing 180, so it is turned by -90.
  const auto timeline =
      compile(glider(90), {{{.id = 7, .out = 1_s}, {.id = 8, .in = 2_s, .out = 3_s, .blend = kHardCut}}});
  CHECK(timeline->duration().count() == 2);
  CHECK(hips_at(*timeline, 0.5) == near(0, 1, 0.5));
  CHECK(hips_at(*timeline, 1) == near(0, 1, 1));
  CHECK(hips_at(*timeline, 1.5) == near(-0.5, 1, 1));
  CHECK(heading_at(*timeline, 1.5) == Approx(135));
  CHECK(item_at(*timeline, 0.999) == 7);
  CHECK(item_at(*timeline, 1 - 1e-12) == 8);
}

TEST_CASE("a playlist that does not loop holds its last pose") {
  const auto timeline = compile(glider(), {{{.in = 1_s, .out = 3_s}}});
  CHECK_FALSE(timeline->moment_after(1.9_s).finished);
  CHECK(timeline->moment_after(50_s).finished);
  CHECK(timeline->moment_after(50_s).playhead.count() == 2);
  CHECK(hips_at(*timeline, 50) == near(0, 1, 3));
}

TEST_CASE("a loop that turns a quarter each pass walks a square, still after a week") {
  const Blend blend = GENERATE(Blend(kHardCut), Blend());
  const auto timeline = compile(glider(45), {.items = {{.out = 2_s, .blend = blend}}, .loop = true});
  const double laps = GENERATE(0.0, 8.0);
  CHECK(hips_at(*timeline, laps + 1) == near(0, 1, 1));
  CHECK(hips_at(*timeline, laps + 3) == near(1, 1, 2));
  CHECK(hips_at(*timeline, laps + 5) == near(2, 1, 1));
  CHECK(hips_at(*timeline, laps + 7) == near(1, 1, 0));
  CHECK(timeline->moment_after(Seconds(kWeek + 3)).pass == 302401);
  CHECK(timeline->moment_after(Seconds(kWeek + 3)).playhead.count() == 1);
}

TEST_CASE("a week of straight travel goes into the origin, and the pose stays exact") {
  const auto timeline = compile(glider(), {.items = {{.out = 3_s}}, .loop = true});
  CHECK(figure_at(*timeline, 999).origin == GroundPoint(0));
  const Figure figure = figure_at(*timeline, kWeek + 1.25);
  CHECK(figure.origin == GroundPoint(0, 604000));
  CHECK(figure.pose.positions[0] == near(0, 1, 801.25));
}

TEST_CASE("real motion has the same shape after a week as in its second pass") {
  const auto timeline =
      compile(real_capture("01_01"), {.items = {{.in = 1_s, .out = 3_s}, {.in = 8_s, .out = 10_s}}, .loop = true});
  for (const double playhead : {0.1, 1.0, 2.05, 3.9}) {
    const Pose early = figure_at(*timeline, 4 + playhead).pose;
    const Pose late = figure_at(*timeline, kWeek + playhead).pose;
    CHECK(late.positions[0].y == Approx(early.positions[0].y).margin(1e-6));
    for (JointIndex joint = 1; joint < early.size(); ++joint) {
      CHECK(angle_between(early.rotations[joint], late.rotations[joint]) < 1e-4F);
    }
  }
}

TEST_CASE("a looped walk stays straight though its pelvis sways") {
  const auto swaying = animated(stick(), 4, 60, [](double seconds, Pose& pose) {
    pose.set(0, {Vec3(0, 1, seconds), yaw_rotation(to_radians(8) * std::sin(2 * kPi * seconds / 1.1))});
  });
  const auto timeline = compile(swaying, {.items = {{.in = 0.3_s, .out = GENERATE(1.9_s, 3_s, 4_s)}}, .loop = true});
  CHECK(hips_at(*timeline, 500).x == Approx(0).margin(1e-3));
  CHECK(hips_at(*timeline, 500).z == Approx(500.3).margin(1e-2));
}

TEST_CASE("speed, repeat and hold set an item's length") {
  const auto timeline =
      compile(glider(), {{{.in = 1_s, .out = 3_s, .speed = 4, .repeat = 3, .hold = 2_s, .blend = kHardCut},
                          {.out = 1_s, .blend = kHardCut}}});
  CHECK(timeline->items()[0].duration.count() == 3.5);
  CHECK(timeline->items()[1].start.count() == 3.5);
  CHECK(hips_at(*timeline, 0.75) == near(0, 1, 4));
  CHECK(hips_at(*timeline, 1.6) == near(0, 1, 7));
  CHECK(hips_at(*timeline, 3.4) == near(0, 1, 7));
  CHECK(hips_at(*timeline, 4) == near(0, 1, 7.5));
}

TEST_CASE("turn is added at each play") {
  const auto timeline = compile(glider(), {{{.out = 1_s, .repeat = 3, .turn = 90, .blend = kHardCut}}});
  CHECK(hips_at(*timeline, 1) == near(1, 1, 0));
  CHECK(hips_at(*timeline, 2) == near(1, 1, -1));
  CHECK(hips_at(*timeline, 3) == near(0, 1, -1));
}

TEST_CASE("align keeps the captured facing, or the captured place too, in every pass") {
  const auto playlist = [](Align align) {
    return Playlist{
        .items = {{.out = 1_s, .blend = kHardCut}, {.in = 2_s, .out = 3_s, .align = align, .blend = kHardCut}},
        .loop = true};
  };
  const auto position = compile(glider(90), playlist(Align::Position));
  CHECK(hips_at(*position, 1.5) == near(0, 1, 1.5));
  CHECK(heading_at(*position, 1.5) == Approx(-135));
  // Later passes begin facing 270 degrees, so each goes 1 m along -X and then 1 m along +Z.
  CHECK(hips_at(*position, 20) == near(-9, 1, 11));

  const auto none = compile(glider(90), playlist(Align::None));
  CHECK(hips_at(*none, 1.5) == near(0, 1, 2.5));
  CHECK(hips_at(*none, 20.5) == near(-0.5, 1, 3));
  CHECK(hips_at(*none, 21.5) == near(0, 1, 2.5));
}

TEST_CASE("in_place removes travel and keeps the turning") {
  const auto timeline = compile(glider(20), {.items = {{.in = 1_s, .out = 3_s}}, .loop = true, .in_place = true});
  CHECK(hips_at(*timeline, GENERATE(0.0, 1.9, 2.1, 77.0)) == near(0, 1, 1));
  CHECK(heading_at(*timeline, 5) == Approx(120).margin(0.01));
}

TEST_CASE("within adds the least turn that keeps a loop near its start") {
  // Sides of 2 m on a circle 4 m across make a hexagon.
  const auto timeline = compile(glider(), {.items = {{.out = 2_s, .blend = kHardCut}}, .loop = true, .within = 4});
  CHECK(std::abs(heading_at(*timeline, 3)) == Approx(60).margin(0.5));
  for (int step = 0; step < 2000; ++step) REQUIRE(glm::length(ground_of(hips_at(*timeline, step * 0.37))) <= 4);

  CHECK(heading_at(*compile(glider(45), {.items = {{.out = 2_s}}, .loop = true, .within = 4}), 3) == Approx(135));
  CHECK_THROWS_WITH(compile(glider(), {.items = {{.out = 2_s}}, .loop = true, .within = 1.5}),
                    mentions("needs at least 2.01 m"));
}

TEST_CASE("within bends a pass at its seams only when a turn at its end is not enough") {
  const auto within = [](double radius) {
    return compile(glider(),
                   {.items = {{.out = 1_s, .repeat = 15, .blend = kHardCut}}, .loop = true, .within = radius});
  };
  CHECK(hips_at(*within(16), 14.5) == near(0, 1, 14.5));

  // Fifteen sides of 1 m make a ring 1 / sin(12 degrees) = 4.81 m across, with 24 degrees at each corner.
  const auto ring = within(5);
  CHECK(std::abs(heading_at(*ring, 1.5)) == Approx(24));
  for (int step = 0; step < 2000; ++step) REQUIRE(glm::length(ground_of(hips_at(*ring, step * 0.37))) <= 5);
  CHECK_THROWS_WITH(within(3), mentions("needs at least 3.6"));  // 1 / sin(16 degrees), at the sharpest bend.
}

TEST_CASE("an upside-down pose is lined up by its joints") {
  const auto tumbler = animated(person(), 2, 10, [](double seconds, Pose& pose) {
    if (seconds > 1) pose.rotations[0] = yaw_rotation(1) * glm::angleAxis(glm::radians(180.0F), Vec3(1, 0, 0));
  });
  const auto timeline = compile(tumbler, {{{.out = 0.5_s}, {.in = 1.5_s, .out = 2_s, .blend = kHardCut}}});
  CHECK(world_at(*timeline, 0.75).positions[*person().find("LeftHand")] == near(0.75, 0.55, 0));
}

TEST_CASE("a time outside the clip is refused with the valid range") {
  const auto refused = [](const Item& item) { compile(glider(), {{Item(), item}}); };
  CHECK_THROWS_WITH(refused({.out = 4.2_s}), "items[1].out: 4.2 is past the end of made.bvh, which runs from 0 to 4 s");
  CHECK_THROWS_WITH(refused({.in = -1_s}),
                    mentions("items[1].in: -1 is before the start of made.bvh, which runs from 0 to 4 s"));
  CHECK_THROWS_WITH(refused({.in = 2_s, .out = 2_s}), mentions("items[1].out: 2 is not after"));
  CHECK_THROWS_WITH(refused({.in = 4.05_s}), mentions("items[1].in: 4.05 leaves nothing"));
  CHECK(compile(glider(), {{{.out = 4.1_s}}})->duration().count() == 4);
}

TEST_CASE("a single pose plays for as long as it is held") {
  const auto pose = animated(stick(), 0, 30, [](double, Pose& still) { still.positions[0].y = 2; });
  CHECK(compile(pose, {{{.hold = 1.5_s}, {.hold = 1_s}}})->duration().count() == 2.5);
  CHECK(hips_at(*compile(pose, {.items = {Item()}, .loop = true}), 9) == near(0, 2, 0));
  CHECK_THROWS_WITH(compile(pose, {{Item(), Item()}}), mentions("items[0].hold"));
}

TEST_CASE("a figure under a fixed root is resequenced, and the root stays where it is") {
  Skeleton skeleton = stick();
  skeleton[1].channels = skeleton[0].channels;
  const auto capture =
      animated(skeleton, 2, 10, [](double seconds, Pose& pose) { pose.positions[1] = Vec3(0, 1, seconds); });
  const Pose world = world_at(*compile(capture, {.items = {Item()}, .loop = true}), 7);
  CHECK(world.positions[0] == near(0, 0, 0));
  CHECK(world.positions[1] == near(0, 1, 7));
}

TEST_CASE("a walk of markers that wobble loops straight") {
  Skeleton skeleton = stick();
  skeleton[1].channels = skeleton[0].channels;
  skeleton.joints.push_back({"Side", 0, {1, 0, 0}, {}, skeleton[0].channels});
  const auto capture = animated(skeleton, 2, 10, [](double seconds, Pose& pose) {
    pose.positions[0].z = static_cast<float>(seconds);
    pose.positions[1].x = static_cast<float>(0.05 * seconds);
  });
  CHECK(hips_at(*compile(capture, {.items = {Item()}, .loop = true}), 21) == near(0, 0, 21));
}

TEST_CASE("within is refused where it could do nothing") {
  CHECK_THROWS_WITH(compile(glider(), {.items = {Item()}, .within = 9}), mentions("within: needs \"loop\""));
  CHECK_THROWS_WITH(compile(glider(), {.items = {{.align = Align::Position}}, .loop = true, .within = 9}),
                    mentions("within: needs every item"));
}

TEST_CASE("too many plays are refused") {
  CHECK_THROWS_WITH(compile(glider(), {{{.repeat = 60'000}, {.repeat = 60'000}}}), mentions("the limit is 100000"));
}

}  // namespace
}  // namespace mocapd::testing
