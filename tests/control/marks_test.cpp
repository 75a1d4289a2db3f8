// A mark is reached whatever is done to the character on the way.

#include "tests/control/walking_stage.hpp"

namespace mocapd::testing {
namespace {

Json turn_item() { return {{"clip", "01_01"}, {"in", 8}, {"out", 9.2}, {"label", "turn"}}; }

void check_stands_at(const WalkingStage& stage, const GroundPoint& mark, double yaw) {
  CHECK(glm::distance(stage.pelvis(), mark) < 0.02);
  CHECK(std::abs(std::remainder(stage.yaw() - yaw, 360)) < 3);
}

void play_to_end(WalkingStage& stage) {
  for (int second = 0; second < 30 && stage.listed()["state"] != "finished"; ++second) stage.play(1);
}

TEST_CASE("a mark is reached after any live change") {
  const bool has_show = GENERATE(false, true);
  const auto change = GENERATE(
      as<std::string>(), R"({"method": "transport.cut", "params": {"item": "turn"}})",
      R"({"method": "transport.cut", "params": {"item": "go"}})",
      R"({"method": "transport.cut", "params": {"clip": "01_01", "in": 16, "out": 17}})",
      R"({"method": "transport.set", "params": {"speed": 1.1}})",
      R"({"method": "playlist.edit", "params": {"ops": [{"op": "update", "id": "turn", "item": {"turn": 70}}]}})",
      R"({"method": "playlist.set", "params": {"items": [{"to": {"x": 3, "z": 1}, "face": 120}]}})",
      R"({"method": "layer.set", "params": {"layer": "over", "clip": "01_01", "in": 15.7, "out": 17.6}})");
  const double when = GENERATE(0.5, 2.5);
  CAPTURE(has_show, change, when);
  WalkingStage stage(has_show);
  Json go = mark_at(3, 1, 120);
  go["label"] = "go";
  stage.create("ada", {{"playlist", {{"items", {turn_item(), go}}}}});
  stage.play(when);
  Json call = Json::parse(change);
  call["params"]["character"] = "ada";
  stage.call(call["method"], call["params"]);
  play_to_end(stage);
  check_stands_at(stage, {3, 1}, 120);
  CHECK(stage.pop() < kLargestPop);
}

TEST_CASE("a change while a mark is held does not start the hold again") {
  const auto change = GENERATE(
      as<std::string>(), R"({"method": "character.place", "params": {"z": 0.01}})",
      R"({"method": "transport.cut", "params": {"clip": "01_01", "in": 16, "out": 17}})",
      R"({"method": "playlist.edit", "params": {"ops": [{"op": "update", "id": "turn", "item": {"turn": 70}}]}})");
  CAPTURE(change);
  WalkingStage stage;
  Json held = mark_at(1, 0, 90);
  held["hold"] = 20;
  stage.create("ada", {{"playlist", {{"items", {turn_item(), held}}}}});
  stage.play(stage.call("playlist.get")["duration"].get<double>() - 6);
  Json call = Json::parse(change);
  call["params"]["character"] = "ada";
  stage.call(call["method"], call["params"]);
  stage.play(5.5);
  CHECK(stage.listed()["state"] == "playing");
  stage.play(6);  // It may have to step back on to the mark.
  CHECK(stage.listed()["state"] == "finished");
  check_stands_at(stage, {1, 0}, 90);
}

TEST_CASE("a figure that is moved, or restarted, goes on to its mark") {
  WalkingStage stage;
  stage.create("ada", {{"playlist", {{"items", {mark_at(3, 1, 120), mark_at(2, 2, -90)}}}}});
  stage.play(2);
  stage.call("character.place", {{"x", -1}, {"yaw", 180}});
  stage.play(2);
  if (GENERATE(false, true)) stage.restart();
  play_to_end(stage);
  check_stands_at(stage, {2, 2}, -90);

  stage.restart();
  stage.play(0.1);
  check_stands_at(stage, {2, 2}, -90);
  stage.call("transport.stop");
  stage.play(0.1);
  CHECK(std::abs(stage.pelvis().x + 1) < 0.05);
}

TEST_CASE("a new playlist takes as long as it says, from wherever the figure is") {
  WalkingStage stage;
  stage.create("ada", {{"playlist", {{"items", {mark_at(4, 0, 90)}}}}});
  play_to_end(stage);
  stage.call("playlist.set", {{"items", {turn_item(), mark_at(5, 0, 0)}}});
  const double duration = stage.call("playlist.get")["duration"];
  const OrderedJson last_point = stage.call("playlist.path")["points"].back();
  CHECK(duration < 6);  // From its place, the walk alone would take longer.
  CHECK(std::hypot(last_point[1].get<double>() - 5, last_point[2].get<double>()) < 0.02);
  stage.play(duration - 0.1);
  CHECK(stage.listed()["state"] == "playing");
  stage.play(0.2);
  CHECK(stage.listed()["state"] == "finished");
  check_stands_at(stage, {5, 0}, 0);
}

TEST_CASE("a mark that is moved or added is walked to, even after the playlist has ended") {
  WalkingStage stage;
  stage.create("ada", {{"playlist", {{"items", {mark_at(1, 1, 0)}}}}});
  play_to_end(stage);
  stage.call("playlist.edit",
             {{"ops", {{{"op", "update"}, {"id", stage.listed()["item"]}, {"item", mark_at(-1, 1, 45)}}}}});
  play_to_end(stage);
  check_stands_at(stage, {-1, 1}, 45);
  stage.call("playlist.edit", {{"ops", {{{"op", "insert"}, {"item", mark_at(0, 0, 180)}}}}});
  play_to_end(stage);
  check_stands_at(stage, {0, 0}, 180);
  CHECK(stage.pop() < kLargestPop);
}

TEST_CASE("a loop that waits reaches its mark each time that it is let go") {
  WalkingStage stage;
  Json wait = turn_item();
  wait["repeat"] = "until_next";
  Json go = mark_at(1.5, 0, 90);
  go.update({{"hold", 1}, {"label", "go"}});
  stage.create("ada", {{"playlist", {{"loop", true}, {"items", {wait, go}}}}});
  for (int pass = 0; pass < 3; ++pass) {
    stage.play(2 + pass);
    stage.call("transport.next");
    while (stage.listed()["label"] != "go") stage.play(0.1);
    const OrderedJson item = stage.call("playlist.get")["items"][1];
    stage.play(item["duration"].get<double>() - 0.8);
    check_stands_at(stage, {1.5, 0}, 90);
    while (stage.listed()["label"] != "turn") stage.play(0.1);
  }
  CHECK(stage.pop() < kLargestPop);
}

}  // namespace
}  // namespace mocapd::testing
