// How mocapctl prints frames, results and events.

#include "client/cpp/mocapctl/frame_printer.hpp"
#include "client/cpp/mocapctl/text.hpp"
#include "mocapctl_harness.hpp"
#include "tests/support/catch.hpp"

namespace mocapd::ctl {
namespace {

/// What a command with a report of its own prints.
std::string own_report(const Arguments& arguments, const char* result) {
  return parse(arguments).call->report(Json::parse(result));
}

client::Frame sample_frame(const std::vector<std::string>& curve_names = {}, const std::vector<float>& curves = {}) {
  client::Description rig{.name = "a\"da\x1b", .revision = 2, .format = client::Format::Local, .tick_rate = 60};
  rig.joints = {{.name = "Hips", .value_count = 7}, {.name = "Arm", .parent = 0, .first_value = 7, .value_count = 7}};
  rig.curves = curve_names;
  return {.description = std::make_shared<client::Description>(rig),
          .tick = 120,
          .playhead = 2.5,
          .pass = 1,
          .item = 3,
          .contacts = {.left_foot = true},
          .origin = {1024, 0, 0},
          .values = {0.1F, 0.9F, 2.3F, 0, 0, 0, 1, 0.1F, -1e-10F, 0, 0, 0, 0, 1},
          .curves = curves};
}

}  // namespace

TEST_CASE("Control characters and broken UTF-8 never reach the terminal") {
  CHECK(printable("é\x1b[2J\n\x7f\xC2\x9B") == "é\\u001b[2J\\u000a\\u007f\\u009b");
  CHECK(printable("\xC0\x9B|\xED\xA0\x80|\xE2") == "\uFFFD\uFFFD|\uFFFD\uFFFD\uFFFD|\uFFFD");
}

TEST_CASE("A JSON line has short floats, and doubles where the origin was added") {
  // The float nearest to 0.1 is 0.100000001490116...
  CHECK(FramePrinter(true).text_for(sample_frame()) ==
        R"({"character": "a\"da\u001b", "tick": 120, "playhead": 2.5, "pass": 1, "item": 3, "state": "playing", )"
        R"("jump": false, "contacts": ["left_foot"], "joints": {"Hips": [1024.1000000014901, 0.9, 2.3, 0, 0, 0, 1], )"
        R"("Arm": [0.1, -1e-10, 0, 0, 0, 0, 1]}})"
        "\n");
}

TEST_CASE("Readable lines have one heading for each description") {
  const std::string line =
      "a\"da\\u001b  tick 120  playing    2.500 s  pass 1  item 3  Hips at 1024.100   0.900   2.300\n";
  const client::Frame frame = sample_frame();
  FramePrinter printer(false);
  CHECK(printer.text_for(frame) == "# a\"da\\u001b: 2 joints, local format, 60 Hz, revision 2\n" + line);
  CHECK(printer.text_for(frame) == line);
}

TEST_CASE("Both kinds of line give a frame's show time, even if it is 0") {
  client::Frame frame = sample_frame();
  frame.show_time = 61.25;
  CHECK_THAT(FramePrinter(true).text_for(frame), mentions(R"("playhead": 2.5, "show_time": 61.25, "pass": 1)"));
  CHECK_THAT(FramePrinter(false).text_for(frame), mentions("2.500 s  show  61.250 s  pass 1"));
  frame.show_time = 0;
  CHECK_THAT(FramePrinter(true).text_for(frame), mentions(R"("show_time": 0, )"));
  CHECK_THAT(FramePrinter(false).text_for(frame), mentions("show   0.000 s"));
}

TEST_CASE("A JSON line has every curve, and a readable one the three that are furthest from 0") {
  const std::vector<std::string> names{"a", "b\"\x1b", "c", "d", "e"};
  const client::Frame frame = sample_frame(names, {0.1F, -0.5F, 0, 1, 0.25F});
  CHECK_THAT(FramePrinter(true).text_for(frame),
             mentions(R"(1]}, "curves": {"a": 0.1, "b\"\u001b": -0.5, "c": 0, "d": 1, "e": 0.25}})"
                      "\n"));
  CHECK_THAT(
      FramePrinter(false).text_for(frame),
      mentions("2 joints, 5 curves, local") && mentions("2.300  d 1.00  b\"\\u001b -0.50  e 0.25  and 1 more\n"));
  CHECK_THAT(FramePrinter(false).text_for(sample_frame(names, {0, 0, 0.001F, 0, 0})), mentions("2.300\n"));
}

TEST_CASE("The list of clips shows what is loaded and what is pending, if the server says") {
  CHECK(report_on("clip.list", R"({"clips": [{"name": "a", "loaded": true}, {"name": "b", "loaded": false}],
                                   "pending": ["c\u001b.fbx"]})") ==
        "name  format  joints  frames  rate  duration  loaded\n"
        "a     -       -       -       -     -         yes\n"
        "b     -       -       -       -     -         no\n\n"
        "still reading c\\u001b.fbx\n");
  CHECK(report_on("clip.list", R"({"clips": [{"name": "a"}], "skipped": []})") ==
        "name  format  joints  frames  rate  duration\n"
        "a     -       -       -       -     -\n");
}

TEST_CASE("Reports line up, and survive results of any shape") {
  CHECK(report_on("playlist.get", R"({"character": "ada", "revision": 3, "loop": true, "duration": 10.0, "items": [
                 {"id": 1, "start": 0.0, "duration": 0.33333, "clip": "café", "in": 1.0, "out": 1.33333},
                 {"id": 12, "clip": "x", "speed": 1.0, "label": null, "mirror": true}]})") ==
        "ada: revision 3, 10 s, loops\n\n"
        "id  start  duration  clip  in  out    mirror\n"
        "1   0      0.333     café  1   1.333  -\n"
        "12  -      -         x     -   -      yes\n");
  CHECK_THAT(report_on("clip.list", R"({"clips": [], "skipped": [{"file": "a.bvh", "error": "bad\u001b"}]})"),
             mentions("skipped a.bvh: bad\\u001b\n"));
  for (const CallCommand& command : call_commands()) {
    CHECK_NOTHROW(report_on(command.method, "null"));
    CHECK_NOTHROW(report_on(command.method, R"({"characters": 1, "clips": [2], "items": ["a"], "lateness_us": []})"));
  }
}

TEST_CASE("Each layer has a row") {
  CHECK(own_report({"layer", "list"}, R"({"characters": [{"name": "old"}, {"name": "ada", "layers": [
          {"name": "wave", "clip": "w", "in": 0.5, "speed": 2.0, "mirror": true, "mask": "head", "weight": 1.0},
          {"name": "nod", "clip": "n", "in": 0.0, "speed": 1.0, "mirror": false, "loop": false, "fade": 0.3},
          {"name": "talk", "items": [{}, {}], "loop": true, "mask": ["A", "B\u001b"], "mode": "additive"},
          {"name": "live", "input": "suit", "mask": "body", "mode": "override", "weight": 0.5}]}]})") ==
        "character  layer  source                           mode      weight  fade  mask\n"
        "ada        wave   clip w:0.5- at speed 2 mirrored  -         1       -     head\n"
        "ada        nod    clip n                           -         -       0.3   -\n"
        "ada        talk   2 items looping                  additive  -       -     A B\\u001b\n"
        "ada        live   input suit                       override  0.5     -     body\n");
}

TEST_CASE("Each aim has a row") {
  CHECK(own_report({"aim", "list"}, R"({"characters": [
          {"name": "ada", "aims": [{"part": "head", "at": {"z": 2.0, "y": 1.6, "x": -1.0}, "weight": 1.0, "fade": 0.5},
                                   {"part": "left_hand", "at": {"character": "bo", "joint": "Hips"}}]},
          {"name": "bo", "aims": [{"part": "head", "at": {"target": "ball"}}]}]})") ==
        "character  part       at                       weight  fade\n"
        "ada        head       point -1 1.6 2           1       0.5\n"
        "ada        left_hand  character bo joint Hips  -       -\n"
        "bo         head       target ball              -       -\n");
}

TEST_CASE("The lists of layers and aims survive results of any shape") {
  const char* result = GENERATE("null", R"({"characters": [1, {"layers": [2, {"in": "a"}], "aims": [{"at": 3}]}]})");
  CHECK_THAT(own_report({"layer", "list"}, result), mentions("character  layer"));
  CHECK_THAT(own_report({"aim", "list"}, result), mentions("character  part"));
}

TEST_CASE("The list of inputs gives times in milliseconds, and problems below") {
  CHECK(report_on("input.list", R"({"inputs": [
          {"name": "suit", "type": "vmc", "host": "::1", "port": 9, "state": "live", "sender": "[::1]:8", "rate": 59.9,
           "jitter": 0.00123, "delay": 0.02, "frames": 70, "losses": 1, "refused": 2, "problem": "not OSC\u001b"},
          {"name": "face", "state": "waiting", "sender": null, "problem": null}]})") ==
        "name  type  host  port  state    sender   rate  jitter_ms  delay_ms  frames  losses  refused\n"
        "suit  vmc   ::1   9     live     [::1]:8  59.9  1.2        20.0      70      1       2\n"
        "face  -     -     -     waiting  -        -     -          -         -       -       -\n\n"
        "suit refused a datagram: not OSC\\u001b\n");
}

TEST_CASE("An event about layers or an input is one line") {
  const auto line_for = [](const char* event) { return event_line(Json::parse(event)); };
  CHECK(line_for(R"({"seq": 1, "tick": 5, "type": "input.changed", "input": "suit", "state": "lost"})") ==
        "tick 5  input.changed  input suit  state lost\n");
  CHECK(line_for(R"({"tick": 5, "type": "layers.changed", "character": "ada", "layers": [], "aims": []})") ==
        "tick 5  layers.changed  character ada  layers none  aims none\n");
  CHECK(line_for(R"({"tick": 5, "type": "layers.changed", "character": "ada",
          "layers": [{"name": "wave", "clip": "wave", "mask": "right_arm", "mode": "override", "weight": 1.0},
                     {"name": "live", "input": "suit", "mask": "head", "mode": "additive", "weight": 0.5}],
          "aims": [{"part": "head", "at": {"character": "bo"}, "weight": 1.0},
                   {"part": "left_hand", "at": {"target": "ball"}, "weight": 0.25}]})") ==
        "tick 5  layers.changed  character ada  "
        "layers wave (clip wave, right_arm), live (input suit, head, additive, weight 0.5)  "
        "aims head (character bo), left_hand (target ball, weight 0.25)\n");
}

TEST_CASE("Reports count one of a thing in the singular") {
  CHECK(report_on("record.stop", R"({"name": "a.bvh", "tick": 9, "frames": 1})") ==
        "a.bvh ends before tick 9, with 1 frame\n");
  CHECK(report_on("record.discard", R"({"name": "a.bvh", "frames": 1})") == "discarded a.bvh, with 1 frame\n");
  CHECK(report_on("transport.play", R"({"tick": 9, "late_ticks": 1})") == "done at tick 9, 1 tick late\n");
  CHECK(report_on("transport.play", R"({"tick": 99, "late_ticks": 11})") == "done at tick 99, 11 ticks late\n");
}

}  // namespace mocapd::ctl
