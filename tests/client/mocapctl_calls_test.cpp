// The call that each command line makes.

#include "client/cpp/mocapctl/common_tick.hpp"
#include "mocapctl_harness.hpp"
#include "tests/support/catch.hpp"

namespace mocapd::ctl {

using namespace std::string_literals;

TEST_CASE("Global options work before and after a command") {
  const Invocation watch = parse({"--character", "ada", "--json", "watch", "--character", "bo", "--stream", "[::1]:9",
                                  "--transport", "udp", "--format", "local", "--frames", "5"});
  CHECK((watch.command == Command::Watch && watch.json && watch.count == 5U));
  CHECK((watch.stream.transport == client::Transport::Udp && watch.stream.format == client::Format::Local));
  CHECK(watch.characters == std::vector{"ada"s, "bo"s});
  CHECK(watch.stream.address == client::Address{"::1", 9});
  CHECK(parse({"playlist", "get", "--control", "stage"}).control == std::vector{client::Address{"stage", 7701}});
}

TEST_CASE("Each command makes its call") {
  CHECK(call_for({"status"}) == "server.status {}");
  CHECK(call_for({"clips"}) == "clip.list {}");
  CHECK(call_for({"play"}) == "transport.play {}");
  CHECK(call_for({"--character", "stop", "pause"}) == R"(transport.pause {"character":"stop"})");
  CHECK(call_for({"stop"}) == "transport.stop {}");
  CHECK(call_for({"seek", "--character", "ada", "1.5"}) == R"(transport.seek {"time":1.5,"character":"ada"})");
  CHECK(call_for({"playlist", "get"}) == "playlist.get {}");
  CHECK(call_for({"call", "a.b", R"({"c": [1, 2]})"}) == R"(a.b {"c":[1,2]})");
  CHECK(call_for({"playlist", "set", "stop", "a-b:0.5-2.5", "c:d", "e:1.5-", "--no-loop"}) ==
        R"(playlist.set {"items":[{"clip":"stop"},{"clip":"a-b","in":0.5,"out":2.5},{"clip":"c:d"},)"
        R"({"clip":"e","in":1.5}],"loop":false})");
}

TEST_CASE("Cues and edits make their calls") {
  CHECK(call_for({"step", "-3"}) == R"(transport.step {"ticks":-3})");
  CHECK(call_for({"record", "discard"}) == "record.discard {}");
  CHECK(call_for({"record", "discard", "ada"}) == R"(record.discard {"character":"ada"})");
  CHECK(call_for({"record", "discard", "--character", "ada"}) == R"(record.discard {"character":"ada"})");
  CHECK(call_for({"cut", "7"}) == R"(transport.cut {"item":7})");
  CHECK(call_for({"cut", "--clip", "a:1-2", "--mirror"}) ==
        R"(transport.cut {"mirror":true,"clip":"a","in":1.0,"out":2.0})");
  CHECK(call_for({"playlist", "insert", "--repeat", "until_next", "a:1-", "--before", "next", "--if-revision", "4"}) ==
        R"(playlist.edit {"ops":[{"item":{"clip":"a","in":1.0,"repeat":"until_next"},"before":"next","op":"insert"}],)"
        R"("if_revision":4})");
  CHECK(call_for({"playlist", "update", "--reset", "label", "2", "--turn", "-90", "--dry-run", "--at-tick", "9"}) ==
        R"(playlist.edit {"ops":[{"id":2,"item":{"turn":-90.0,"label":null},"op":"update"}],"at_tick":9,)"
        R"("dry_run":true})");
  CHECK(call_for({"character", "create", "cy", "a", "--x", "-1", "--rename", "A=B", "--paused", "--loop"}) ==
        R"(character.create {"character":"cy","autoplay":false,"rename":{"A":"B"},"place":{"x":-1.0},)"
        R"("playlist":{"items":[{"clip":"a"}],"loop":true}})");
}

TEST_CASE("A layer's source is a clip, cuts or an input") {
  CHECK(call_for({"layer", "set", "wave", "--clip", "wave", "--mask", "right_arm"}) ==
        R"(layer.set {"layer":"wave","clip":"wave","mask":"right_arm"})");
  CHECK(call_for({"layer", "set", "list", "--clip", "a:1-2", "--speed", "2", "--mirror", "--loop"}) ==
        R"(layer.set {"layer":"list","clip":"a","in":1.0,"out":2.0,"speed":2.0,"mirror":true,"loop":true})");
  CHECK(call_for({"layer", "set", "talk", "--joint", "Neck", "a", "b:1-", "--joint", "L,Arm", "--mode", "additive"}) ==
        R"(layer.set {"layer":"talk","mask":["Neck","L,Arm"],"items":[{"clip":"a"},{"clip":"b","in":1.0}],)"
        R"("mode":"additive"})");
  CHECK(call_for({"layer", "set", "live", "--input", "suit", "--character", "ada", "--at-tick", "9", "--dry-run"}) ==
        R"(layer.set {"layer":"live","input":"suit","character":"ada","at_tick":9,"dry_run":true})");
}

TEST_CASE("A change to a layer sends only what was given") {
  CHECK(call_for({"layer", "set", "wave", "--weight", "0.5"}) == R"(layer.set {"layer":"wave","weight":0.5})");
  CHECK(call_for({"layer", "remove", "wave"}) == R"(layer.remove {"layer":"wave"})");
  CHECK(call_for({"layer", "remove", "wave", "--fade", "0"}) == R"(layer.remove {"layer":"wave","fade":0.0})");
}

TEST_CASE("An aim is at a point, a character or a target") {
  CHECK(call_for({"aim", "set", "head", "--at", "-1,1.6,-.5"}) ==
        R"(aim.set {"part":"head","at":{"x":-1.0,"y":1.6,"z":-0.5}})");
  CHECK(call_for({"aim", "set", "head", "--at-character", "bo", "--character", "ada"}) ==
        R"(aim.set {"part":"head","at":{"character":"bo"},"character":"ada"})");
  CHECK(call_for({"aim", "set", "left_hand", "--at-character", "bo", "--joint", "Hips", "--weight", "0.5"}) ==
        R"(aim.set {"part":"left_hand","weight":0.5,"at":{"character":"bo","joint":"Hips"}})");
  CHECK(call_for({"aim", "set", "head", "--at-target", "ball", "--at-tick", "9"}) ==
        R"(aim.set {"part":"head","at":{"target":"ball"},"at_tick":9})");
  CHECK(call_for({"aim", "remove", "head", "--fade", "2"}) == R"(aim.remove {"part":"head","fade":2.0})");
}

TEST_CASE("Targets and lists make their calls") {
  CHECK(call_for({"target", "set", "ball", "-1", "1.5", "-0.25"}) ==
        R"(target.set {"target":"ball","x":-1.0,"y":1.5,"z":-0.25})");
  CHECK(call_for({"input", "list"}) == "input.list {}");
  CHECK(call_for({"layer", "list", "--character", "ada"}) == "character.list {}");
  CHECK(call_for({"aim", "list"}) == "character.list {}");
}

TEST_CASE("Layers and aims get a common tick on several servers, and a target does not") {
  const auto is_timed = [](const Arguments& arguments) { return request_for(parse(arguments), read_file).is_timed; };
  CHECK(is_timed({"layer", "remove", "wave"}));
  CHECK(is_timed({"aim", "set", "head", "--at", "0,0,0"}));
  CHECK_FALSE(is_timed({"target", "set", "ball", "0", "0", "0"}));
}

TEST_CASE("A new character can have layers and aims") {
  CHECK(call_for({"character", "create", "cy", "--layer", R"({"name": "a", "mask": ["A", "B"]})", "--layer",
                  R"({"name": "b"})", "--aim", R"({"part": "head"})", "walk"}) ==
        R"(character.create {"character":"cy","layers":[{"name":"a","mask":["A","B"]},{"name":"b"}],)"
        R"("aims":[{"part":"head"}],"playlist":{"items":[{"clip":"walk"}]}})");
}

TEST_CASE("Mistakes in layers, aims and targets are explained") {
  const auto [arguments, message] = GENERATE(table<Arguments, std::string>(
      {{{"layer"}, "list, set, remove"},
       {{"layer", "set", "wave"}, "needs a source"},
       {{"layer", "set", "wave", "a", "--clip", "b"}, "one source"},
       {{"layer", "set", "wave", "--file", "absent", "--input", "suit"}, "one source"},
       {{"layer", "set", "wave", "--mask", "arms", "--joint", "Neck"}, "the place of --mask"},
       {{"layer", "remove", "wave", "--if-revision", "1"}, "does not take --if-revision"},
       {{"layer", "list", "--character", "a", "--character", "b"}, "more than one --character"},
       {{"aim", "set", "head"}, "exactly one of"},
       {{"aim", "set", "head", "--at", "1,2,3", "--at-target", "ball"}, "exactly one of"},
       {{"aim", "set", "head", "--at-target", "ball", "--joint", "Hips"}, "needs --at-character"},
       {{"aim", "set", "head", "--at", "1,2"}, "expected X,Y,Z"},
       {{"aim", "set", "head", "--at", "1,2,"}, "expected X,Y,Z"},
       {{"aim", "set", "head", "--at", "1,2,3,4"}, "expected X,Y,Z"},
       {{"aim", "set", "head", "--at", "1,nan,3"}, "expected X,Y,Z"},
       {{"target", "set", "ball", "1", "2"}, "Z is required"},
       {{"target", "set", "ball", "1", "2", "3", "--dry-run"}, "does not take --dry-run"},
       {{"target", "set", "ball", "1", "2", "3", "--at-tick", "5"}, "does not take --at-tick"},
       {{"character", "create", "cy", "--aim", "head"}, "--aim: "}}));
  CAPTURE(arguments);
  CHECK_THROWS_AS(call_for(arguments), UsageError);
  CHECK_THROWS_WITH(call_for(arguments), mentions(message));
}

TEST_CASE("The common tick is ahead of every server") {
  using Seconds = std::chrono::duration<double>;
  // The first has reached 1000 + 2 * 64 by now.
  std::vector<TickReading> readings{{1000, 64, Seconds(2), Seconds(0)}, {1100, 64, Seconds(0), Seconds(0.125)}};
  CHECK(common_tick(readings, 10) == 1138);
  CHECK(common_tick(readings, std::nullopt) == 1128 + 32 + 2);  // A quarter second, two round trips and two ticks.
  readings[1].tick = 1128 + 11 * 64;
  CHECK_THROWS_WITH(common_tick(readings, 10), mentions("11 s apart"));
  readings[1].tick_rate = 30;
  CHECK_THROWS_WITH(common_tick(readings, 10), mentions("30 and 64 Hz"));
}

TEST_CASE("Mistakes on the command line are usage errors") {
  const auto arguments = GENERATE(values<Arguments>({{},
                                                     {"dance"},
                                                     {"play", "pause"},
                                                     {"playlist"},
                                                     {"seek"},
                                                     {"seek", "nan"},
                                                     {"watch", "--frames", "0"},
                                                     {"watch", "--frames", "-1"},
                                                     {"watch", "--format", "euler"},
                                                     {"status", "--control", "a:99999"},
                                                     {"play", "--character", "a", "--character", "b"},
                                                     {"call", "a.b", "[]"},
                                                     {"call", "a.b", "{"},
                                                     {"playlist", "set"},
                                                     {"watch", "--listen", "9", "--format", "world"},
                                                     {"watch", "--interface", "lo"},
                                                     {"watch", "--units", "0"},
                                                     {"watch", "--nats-subject", "show"},
                                                     {"watch", "--nats", "127.0.0.1:9", "--axes", "unity"},
                                                     {"watch", "--nats", "127.0.0.1:9", "--listen", "9"},
                                                     {"watch", "--rate-divisor", "65536"},
                                                     {"cut"},
                                                     {"cut", "idle", "--clip", "walk"},
                                                     {"step", "1.5"},
                                                     {"playlist", "update", "3"},
                                                     {"playlist", "edit"},
                                                     {"character", "create", "cy", "--rename", "Hips"},
                                                     {"play", "--at-tick", "+-1"},
                                                     {"play", "--at-tick", "soon"},
                                                     {"play", "--if-revision", "1"},
                                                     {"playlist", "save", "a", "--dry-run"},
                                                     {"record", "stop", "--dry-run"},
                                                     {"record", "discard", "--at-tick", "5"},
                                                     {"record", "discard", "ada", "--character", "bo"},
                                                     {"status", "--at-tick", "5"},
                                                     {"transaction", "f", "--character", "ada"},
                                                     {"play", "--control", "1", "--control", "127.0.0.1:1"},
                                                     {"top", "--control", "1", "--control", "2"},
                                                     {"top", "--interval", "0"},
                                                     {"playlist", "set", "walk:3"},
                                                     {"playlist", "set", "walk:1,5-2"},
                                                     {"playlist", "set", "walk", "--loop", "--no-loop"},
                                                     {"playlist", "set", "walk", "--file", "f"},
                                                     {"playlist", "set", "a", "b", "--sequence", "f"}}));
  CAPTURE(arguments);
  CHECK_THROWS_AS(call_for(arguments), UsageError);
}

}  // namespace mocapd::ctl
