// The calls and the reports of marks, steering and wandering.

#include "mocapctl_harness.hpp"
#include "tests/support/catch.hpp"

namespace mocapd::ctl {

TEST_CASE("Steering makes its calls") {
  CHECK(call_for({"steer", "to", "-1.5", "-.5", "--character", "ada", "--at-tick", "9"}) ==
        R"(steer.to {"x":-1.5,"z":-0.5,"character":"ada","at_tick":9})");
  CHECK(call_for({"steer", "to", "--via", "-1,-2", "--via", "-.5,0", "3", "4", "--face", "-90", "--pace", "1"}) ==
        R"(steer.to {"x":3.0,"z":4.0,"via":[{"x":-1.0,"z":-2.0},{"x":-0.5,"z":0.0}],"face":-90.0,"pace":1.0})");
  CHECK(call_for({"steer", "to", "0", "0", "--face", "bo"}) == R"(steer.to {"x":0.0,"z":0.0,"face":"bo"})");
  CHECK(call_for({"steer", "move", "-1", "0.5"}) == R"(steer.move {"vx":-1.0,"vz":0.5})");
  CHECK(call_for({"steer", "release", "--dry-run"}) == R"(steer.release {"dry_run":true})");
}

TEST_CASE("A move is repeated for as long as --for says, and is never scheduled") {
  const Request move = request_for(parse({"steer", "move", "1", "0", "--for", "2.5"}), read_file);
  CHECK(client::to_text(move.params) == R"({"vx":1.0,"vz":0.0})");
  CHECK(move.repeat_for.count() == 2500);
  CHECK_FALSE(move.is_timed);
  CHECK(call_for({"call", "a.b", R"({"repeat_for": 1})"}) == R"(a.b {"repeat_for":1})");
}

TEST_CASE("Wandering makes its calls") {
  CHECK(call_for({"wander", "set", "-4", "-2", "4", "2"}) == R"(wander.set {"area":[-4.0,-2.0,4.0,2.0]})");
  CHECK(call_for({"wander", "set", "--idle", "a", "0", "1", "2", "3", "--idle", "b:1-", "--avoid", "1", "--seed", "7",
                  "--pace", "0.5"}) == R"(wander.set {"area":[0.0,1.0,2.0,3.0],"avoid":1.0,"seed":7,"pace":0.5,)"
                                       R"("idles":[{"clip":"a"},{"clip":"b","in":1.0}]})");
  CHECK(call_for({"character", "set", "ada", "--gait", "calm"}) ==
        R"(character.set {"character":"ada","gait":"calm"})");
  CHECK(call_for({"wander", "remove", "--character", "ada"}) == R"(wander.remove {"character":"ada"})");
  CHECK(call_for({"character", "create", "guest", "--gait", "calm", "--count", "3", "--wander", "-4,-2,4,2", "--seed",
                  "7", "--idle", "a"}) == R"(character.create {"character":"guest","gait":"calm","count":3,)"
                                          R"("wander":{"area":[-4.0,-2.0,4.0,2.0],"seed":7,"idles":[{"clip":"a"}]}})");
}

TEST_CASE("A mark is a point after an at sign, with or without a cut before it") {
  CHECK(
      call_for({"playlist", "set", "@-1.5,0", "walk:1-2@3,-4", "hero@walk@0,1"}) ==
      R"(playlist.set {"items":[{"to":{"x":-1.5,"z":0.0}},{"clip":"walk","in":1.0,"out":2.0,"to":{"x":3.0,"z":-4.0}},)"
      R"({"clip":"hero@walk","to":{"x":0.0,"z":1.0}}]})");
  CHECK(call_for({"playlist", "set", "hero@walk", "hero@01", "@home", "a@1,2:-"}) ==
        R"(playlist.set {"items":[{"clip":"hero@walk"},{"clip":"hero@01"},{"clip":"@home"},{"clip":"a@1,2"}]})");
}

TEST_CASE("A mark's fields are options of an insertion and of an update") {
  CHECK(call_for({"playlist", "insert", "@1,2", "--via", "-1,0", "--face", "bo"}) ==
        R"(playlist.edit {"ops":[{"item":{"to":{"x":1.0,"z":2.0},"via":[{"x":-1.0,"z":0.0}],"face":"bo"},)"
        R"("op":"insert"}]})");
  CHECK(call_for({"playlist", "insert", "--to", "1,2"}) == call_for({"playlist", "insert", "@1,2"}));
  CHECK(call_for({"playlist", "insert", "--to", "1,2", "walk"}) == call_for({"playlist", "insert", "walk@1,2"}));
  CHECK(call_for({"playlist", "update", "3", "--to", "-1,2", "--pace", "2", "--reset", "via"}) ==
        R"(playlist.edit {"ops":[{"id":3,"item":{"to":{"x":-1.0,"z":2.0},"pace":2.0,"via":null},"op":"update"}]})");
}

TEST_CASE("Mistakes in marks, steering and wandering are explained") {
  const auto [arguments, message] = GENERATE(
      table<Arguments, std::string>({{{"steer"}, "to, move, release"},
                                     {{"steer", "to", "1"}, "Z is required"},
                                     {{"steer", "to", "1", "2", "--via", "1,2,3"}, "expected X,Z"},
                                     {{"steer", "move", "1", "0", "--at-tick", "5"}, "does not take --at-tick"},
                                     {{"steer", "move", "1", "0", "--dry-run"}, "does not take --dry-run"},
                                     {{"steer", "move", "1", "0", "--for", "-1"}, "from 0.01 to 3600"},
                                     {{"wander", "set", "0", "0", "1"}, "Z1 is required"},
                                     {{"character", "create", "cy", "--wander", "0,0,1"}, "expected X0,Z0,X1,Z1"},
                                     {{"character", "create", "cy", "--seed", "1"}, "need --wander"},
                                     {{"playlist", "set", "@1.5"}, "expected X,Z"},
                                     {{"playlist", "set", "walk@1.5,"}, "expected X,Z"},
                                     {{"playlist", "set", "@1,2", "--sequence", "f"}, "exactly one clip"},
                                     {{"playlist", "insert"}, "needs a cut"},
                                     {{"playlist", "insert", "--face", "bo"}, "needs a cut"},
                                     {{"playlist", "insert", "@1,2", "--to", "3,4"}, "contradicts"}}));
  CAPTURE(arguments);
  CHECK_THROWS_AS(call_for(arguments), UsageError);
  CHECK_THROWS_WITH(call_for(arguments), mentions(message));
}

TEST_CASE("A playlist shows its marks") {
  CHECK(report_on("playlist.get", R"({"character": "ada", "revision": 1, "duration": 3, "items": [
          {"id": 1, "clip": "a", "in": 0, "out": 1, "via": []},
          {"id": 2, "to": {"z": 0.0, "x": 1.5}, "via": [{"x": 1, "z": 2}, {"x": -3, "z": 4}], "face": "bo",
           "faced": {"x": 5, "z": 6}}]})") ==
        "ada: revision 1, 3 s, plays once\n\n"
        "id  start  duration  clip  in  out  to     via       face  faced\n"
        "1   -      -         a     0   1    -      -         -     -\n"
        "2   -      -         -     -   -    1.5,0  1,2 -3,4  bo    5,6\n");
  CHECK_NOTHROW(report_on("playlist.get", R"({"items": [{"to": 1, "via": [2, null]}, {"to": {}, "via": "a"}]})"));
}

TEST_CASE("The list of characters has a column for each fact of steering that one of them has") {
  CHECK_THAT(report_on("character.list", R"({"characters": [
               {"name": "ada", "x": 1.5, "z": -0.0001, "yaw": 90.0, "gait": null, "steering": "wander"},
               {"name": "bo", "x": null, "z": null, "yaw": null, "gait": null, "steering": null}]})"),
             mentions("revision  x    z  yaw  steering\n") && mentions("1.5  0  90   wander\n"));
  CHECK_THAT(report_on("character.list", R"({"characters": [{"name": "old"}]})"), mentions("revision\n"));
}

TEST_CASE("A walk reports its time, and a crowd its names") {
  CHECK(report_on("steer.to", R"({"tick": 9, "duration": 2.5})") == "done at tick 9; the walk takes 2.5 s\n");
  CHECK(report_on("character.create", R"({"tick": 9, "characters": ["a-1", "a-2"]})") ==
        "done at tick 9; new characters: a-1 a-2\n");
}

TEST_CASE("Events say that steering has ended, and give no clip for a mark that has none") {
  CHECK(event_line(Json::parse(R"({"tick": 5, "type": "steering.changed", "character": "ada", "steering": null})")) ==
        "tick 5  steering.changed  character ada  steering none\n");
  CHECK(event_line(Json::parse(R"({"tick": 5, "type": "item.started", "item": 2, "label": null, "clip": ""})")) ==
        "tick 5  item.started  item 2\n");
}

}  // namespace mocapd::ctl
