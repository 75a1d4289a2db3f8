// A figure under a controller, on a fake clock, judged on the wire.

#include "tests/control/walking_stage.hpp"

namespace mocapd::testing {
namespace {

void hold_stick(WalkingStage& stage, double vx, double vz, double seconds) {
  stage.play(seconds, [&] { stage.call("steer.move", {{"vx", vx}, {"vz", vz}}); });
}

/// Over so many ticks.
GroundPoint velocity_of(const WalkingStage& stage, std::size_t ticks) {
  return (stage.pelvis() - stage.pelvis("ada", ticks)) * 60.0 / static_cast<double>(ticks);
}

std::uintmax_t bytes_saved(WalkingStage& stage) {
  std::uintmax_t bytes = 0;
  for (const auto& entry : std::filesystem::directory_iterator(stage.stepped().state_dir())) {
    if (entry.is_regular_file()) bytes += entry.file_size();
  }
  return bytes;
}

TEST_CASE("a figure answers a velocity within 0.3 s, and has turned a right angle within 1.5 s") {
  WalkingStage stage(GENERATE(false, true));
  stage.create("ada");
  stage.play(0.5);
  const GroundPoint start = stage.pelvis();
  hold_stick(stage, 0, 1, 0.3);
  CHECK(stage.pelvis().y - start.y > 0.03);
  hold_stick(stage, 0, 1, 3);
  CHECK(glm::distance(velocity_of(stage, 70), GroundPoint(0, 1)) < 0.08);

  const double side = GENERATE(-1.0, 1.0);
  hold_stick(stage, side, 0, 0.3);
  CHECK(side * stage.yaw() > 10);
  hold_stick(stage, side, 0, 1.2);
  CHECK(std::abs(side * stage.yaw() - 90) < 20);
  CHECK(std::abs(velocity_of(stage, 12).y / velocity_of(stage, 12).x) < std::tan(to_radians(20)));
  CHECK(stage.pop() < kLargestPop);
}

TEST_CASE("a velocity lapses after half a second, and saves nothing") {
  WalkingStage stage;
  stage.create("ada");
  hold_stick(stage, 0, 1, 0.1);
  const std::uintmax_t bytes = bytes_saved(stage);
  hold_stick(stage, 0, 1, 3);
  stage.play(0.45);
  CHECK(velocity_of(stage, 20).y > 0.8);
  stage.play(2);
  CHECK(glm::length(velocity_of(stage, 20)) < 0.02);
  CHECK(bytes_saved(stage) == bytes);
  CHECK(stage.listed()["steering"] == "move");
  CHECK(std::abs(stage.listed()["z"].get<double>() - stage.pelvis().y) < 0.01);
}

TEST_CASE("the playlist waits while a figure is steered, and goes on from where it is released") {
  WalkingStage stage(GENERATE(false, true));
  stage.create("ada", {{"playlist", {{"items", {{{"clip", "01_01"}, {"in", 7.6}, {"out", 10}}}}}}});
  stage.play(0.5);
  hold_stick(stage, 1, 0, 2);
  const double duration = stage.call("steer.to", {{"x", 2}, {"z", -2}, {"face", -90}})["duration"];
  stage.play(duration + GENERATE(0.0, 7.0));
  CHECK(glm::distance(stage.pelvis(), GroundPoint(2, -2)) < 0.02);
  CHECK(std::abs(stage.yaw() + 90) < 3);
  CHECK(std::abs(stage.listed()["playhead"].get<double>() - 0.5) < 0.02);

  hold_stick(stage, -1, 0, 2);
  const GroundPoint left_at = stage.pelvis();
  stage.call("steer.release");
  stage.play(0.5);
  CHECK(glm::distance(stage.pelvis(), left_at) < 0.3);
  CHECK(std::abs(stage.listed()["playhead"].get<double>() - 1) < 0.04);
  CHECK(stage.listed()["steering"].is_null());
  CHECK(stage.pop() < kLargestPop);
}

TEST_CASE("a cue takes a figure on from where it has been steered to") {
  WalkingStage stage(true);
  stage.create("ada");
  const Json calls = {{{"method", "steer.to"}, {"params", {{"x", 1}, {"z", 3}}}}};
  const bool is_timed = GENERATE(false, true);
  stage.call("show.set", {{"cues", {{{"name", "a"}, {"at", is_timed ? Json(3.01) : Json()}, {"calls", calls}}}}});
  hold_stick(stage, 0, 1, 3);
  if (!is_timed) stage.call("show.go");
  stage.play(5);
  CHECK(glm::distance(stage.pelvis(), GroundPoint(1, 3)) < 0.02);
  CHECK(stage.pop() < kLargestPop);
}

TEST_CASE("a figure that is on its way when the server stops goes on to its mark") {
  WalkingStage stage(GENERATE(false, true));
  stage.create("ada");
  stage.play(0.1);
  stage.call("steer.to", {{"x", 3}, {"z", 0}});
  stage.play(1);
  stage.restart();
  stage.play(7);
  CHECK(glm::distance(stage.pelvis(), GroundPoint(3, 0)) < 0.02);
  CHECK(stage.listed()["steering"] == "to");
}

}  // namespace
}  // namespace mocapd::testing
