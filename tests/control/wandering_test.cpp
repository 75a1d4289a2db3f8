// Wanderers in a running show, on a fake clock.

#include "stage/stage_rendering.hpp"
#include "tests/control/walking_stage.hpp"

namespace mocapd::testing {
namespace {

constexpr std::array kNames = {"v-1", "v-2", "v-3", "v-4"};

Json four_in_a_room() { return {{"count", 4}, {"wander", {{"area", {-2, -1.5, 2, 1.5}}, {"seed", 3}}}}; }

double nearest_to(const WalkingStage& stage, const GroundPoint& point, std::string_view but = {}) {
  double nearest = 1e9;
  for (const char* name : kNames)
    nearest = name == but ? nearest : std::min(nearest, glm::distance(stage.pelvis(name), point));
  return nearest;
}

/// How near any two come in so many seconds.
double nearest_pair(WalkingStage& stage, double seconds) {
  double nearest = 1e9;
  stage.play(0.05);
  stage.play(seconds, [&] {
    for (const char* name : kNames) nearest = std::min(nearest, nearest_to(stage, stage.pelvis(name), name));
  });
  return nearest;
}

TEST_CASE("playing, stopping and seeking all have wanderers where a render does") {
  WalkingStage stage(true);
  stage.call("show.stop");
  stage.create("v", four_in_a_room());
  const Json send_off = {{"method", "steer.to"}, {"params", {{"character", "v-2"}, {"x", 3}, {"z", 0}}}};
  stage.call("show.set", {{"cues", {{{"name", "off"}, {"at", 17}, {"calls", {send_off}}}}}});
  const std::vector<CharacterPerformance> parts =
      perform_stage(stage.stepped().show().editor.state().state, TickRate(60), 40_s);
  const auto play_and_compare = [&](double seconds) {
    stage.play(seconds);
    for (const CharacterPerformance& part : parts) {
      PerformedFrame frame;
      part.performance.make_frame(static_cast<std::size_t>(std::lround(stage.show_time * 60)), frame);
      CAPTURE(stage.show_time, part.character);
      CHECK(glm::distance(stage.pelvis(part.character), ground_of(frame.pose.positions[0])) < 1e-3);
    }
  };
  play_and_compare(0.1);
  const GroundPoint start = stage.pelvis("v-1");
  stage.call("show.play");
  play_and_compare(12);
  CHECK(glm::distance(stage.pelvis("v-1"), start) > 0.3);

  for (const double time : {0.0, 25.35, 6.0}) {
    stage.call("show.seek", {{"time", time}});
    play_and_compare(1.0 / 60);
    play_and_compare(9);
  }

  stage.call("show.pause");
  stage.create("ada", {{"place", {{"x", 20}}}});  // An edit to another character leaves them where they are.
  play_and_compare(0.1);
}

TEST_CASE("in a paused show, an edit and a restart leave those who have wandered where they are") {
  WalkingStage stage(true);
  stage.call("show.stop");
  stage.create("v", four_in_a_room());
  stage.create("ada", {{"place", {{"x", 20}}}});
  const auto cue = [](const char* name, double at, const char* method, const Json& parameters) {
    return Json{{"name", name}, {"at", at}, {"calls", {{{"method", method}, {"params", parameters}}}}};
  };
  stage.call("show.set", {{"cues", {cue("rest", 9, "wander.remove", {{"character", "v-2"}})}}});
  stage.call("show.seek", {{"time", 14}});
  stage.play(0.1);
  const std::array places = {stage.pelvis("v-1"), stage.pelvis("v-2")};

  const std::string change = GENERATE("v-1", "ada", "restart");
  CAPTURE(change);
  if (change == "restart") stage.restart();
  if (change != "restart")
    stage.call("aim.set", {{"character", change}, {"part", "head"}, {"at", {{"x", 0}, {"y", 1}, {"z", 9}}}});
  stage.play(0.2);
  CHECK(glm::distance(stage.pelvis("v-1"), places[0]) < 0.02);
  CHECK(glm::distance(stage.pelvis("v-2"), places[1]) < 0.02);
  stage.forget();
  stage.call("show.play");
  stage.play(10);
  CHECK(glm::distance(stage.pelvis("v-1"), places[0]) > 0.1);
  CHECK(stage.pop() < kLargestPop);
}

TEST_CASE("a seek finds a figure where it was left by wandering that cues began and ended") {
  WalkingStage stage(true);
  stage.call("show.stop");
  stage.create("ada");
  const Json roam = {{"method", "wander.set"}, {"params", {{"character", "ada"}, {"area", {2, 2, 4, 4}}}}};
  const Json rest = {{"method", "wander.remove"}, {"params", {{"character", "ada"}}}};
  stage.call("show.set",
             {{"cues",
               {{{"name", "roam"}, {"at", 1}, {"calls", {roam}}}, {{"name", "rest"}, {"at", 12}, {"calls", {rest}}}}}});
  stage.call("show.seek", {{"time", 15}});
  stage.play(0.1);
  CHECK(std::min(stage.pelvis().x, stage.pelvis().y) > 2);
}

TEST_CASE("wanderers get out of the way of a target, and stay out of it") {
  WalkingStage stage;
  stage.create("v", four_in_a_room());
  stage.play(1);
  const GroundPoint spot = stage.pelvis("v-2") + GroundPoint(0.1, 0);
  stage.call("target.set", {{"target", "guest"}, {"x", spot.x}, {"y", 1.6}, {"z", spot.y}});
  stage.play(3);
  double nearest = 1e9;
  stage.play(25, [&] { nearest = std::min(nearest, nearest_to(stage, spot)); });
  CHECK(nearest >= 0.5);
  CHECK(stage.pop() < kLargestPop);
}

TEST_CASE("wanderers keep apart while one of them is paused, and after that") {
  WalkingStage stage;
  stage.create("v", four_in_a_room());
  CHECK(nearest_pair(stage, 5) >= 0.5);
  stage.call("transport.pause", {{"character", "v-1"}});
  stage.play(0.1);
  const GroundPoint held = stage.pelvis("v-1");
  CHECK(nearest_pair(stage, 8) >= 0.45);
  CHECK(stage.pelvis("v-1") == held);
  stage.call("transport.play", {{"character", "v-1"}});
  CHECK(nearest_pair(stage, 15) >= 0.45);
  CHECK(stage.pelvis("v-1") != held);
}

TEST_CASE("a wanderer that a cue sends out of its area comes back when it is released") {
  WalkingStage stage(true);
  stage.create("v", four_in_a_room());
  const auto cue = [](double at, const char* method, Json parameters) {
    parameters["character"] = "v-1";
    return Json{{"name", method}, {"at", at}, {"calls", {{{"method", method}, {"params", parameters}}}}};
  };
  stage.call("show.set", {{"cues", {cue(7, "steer.to", {{"x", 4}, {"z", 0}}), cue(18, "steer.release", {})}}});
  stage.play(17.9);
  CHECK(glm::distance(stage.pelvis("v-1"), GroundPoint(4, 0)) < 0.02);
  stage.play(10);
  CHECK(stage.pelvis("v-1").x < 2);
  CHECK(stage.listed()["steering"] == "wander");
  CHECK(stage.pop() < kLargestPop);
}

TEST_CASE("a wanderer that is far from its area sets off for it") {
  WalkingStage stage;
  stage.create("ada", {{"place", {{"x", 2000}}}, {"wander", {{"area", {0, 0, 4, 4}}}}});
  stage.play(10);
  CHECK(stage.listed()["x"] < 1994);
}

TEST_CASE("a wanderer goes on from where a layer that took it over has left it") {
  WalkingStage stage;
  stage.create("v", four_in_a_room());
  stage.play(5);
  stage.call("layer.set", {{"character", "v-1"}, {"layer", "turn"}, {"clip", "01_01"}, {"in", 7.6}, {"out", 10}});
  stage.play(3);
  const GroundPoint left_at = stage.pelvis("v-1");
  double furthest = 0;
  stage.play(15, [&] { furthest = std::max(furthest, glm::distance(stage.pelvis("v-1"), left_at)); });
  CHECK(furthest > 0.5);
  CHECK(stage.pop() < kLargestPop);
}

TEST_CASE("wandering goes on after a restart, and ends when it is removed") {
  WalkingStage stage(GENERATE(false, true));
  stage.create("v", four_in_a_room());
  stage.play(6);
  stage.restart();
  stage.forget();
  stage.play(0.1);
  const GroundPoint start = stage.pelvis("v-3");
  CHECK(nearest_pair(stage, 12) >= 0.5);
  CHECK(glm::distance(stage.pelvis("v-3"), start) > 0.3);

  stage.call("wander.remove", {{"character", "v-3"}});
  stage.play(2);
  const GroundPoint stopped = stage.pelvis("v-3");
  stage.play(8);
  CHECK(glm::distance(stage.pelvis("v-3"), stopped) < 1e-3);
  CHECK(stage.pop() < kLargestPop);
}

}  // namespace
}  // namespace mocapd::testing
