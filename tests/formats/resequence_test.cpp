#include "stage/resequence.hpp"

#include "clip_checks.hpp"
#include "formats/repair/survey.hpp"

namespace mocapd::test {
namespace {

using Times = std::vector<std::pair<double, double>>;

/// The cuts that a file makes of a clip whose three frames run from 0 to 40 s.
Times cuts_in(const std::string& text) {
  ClipFile file = clip_from(replaced(kArm, "0.033333", "20"));
  const Survey survey = survey_clip(file, {});
  const auto capture = std::make_shared<const Capture>(to_capture("arm.bvh", std::move(file.clip), survey));
  Times times;
  for (const Item& item : resequence({"cuts.txt", text}, capture, "arm"))
    times.emplace_back(item.in->count(), item.out->count());
  return times;
}

}  // namespace

TEST_CASE("a resequence file is read as people type it") {
  const std::string text =
      GENERATE(as<std::string>(), "SequenceNum: 2\nplay 20.0\nstop 30.1\nplay 4.5\nstop 9\n",
               "sequencenum:2\r\n\r\n  PLAY\t20\r\n  Stop   30.1\r\nplay 4.5\r\nstop 9",
               "# Kicks\nSequence Num = 2\nplay 20 stop 30.1 # left\nplay 4.5 stop 9#right",
               "SequenceNum : 2\nplay 20,0\nstop 30,1\nplay 4,5\nstop 9", "play: 20, stop: 30,1;\nplay=4.5; stop = 9",
               "play 20s stop 30.1 s\nplay 4.5 sec, stop 9 seconds");
  CAPTURE(text);
  CHECK(cuts_in(text) == Times{{20, 30.1}, {4.5, 9}});
}

TEST_CASE("a resequence error names the line and the valid range") {
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"play 1\nstop 2\nplay 3\nstop 61", "cuts.txt:4: stop 61 is past the end of arm.bvh, which runs from 0 to 40 s"},
      {"\nplay -1\nstop 2", "cuts.txt:2: play -1 is before the start of arm.bvh, which runs from 0 to 40 s"},
      {"play 5\nstop 5",
       "cuts.txt:2: stop 5 is not after the start of its cut, 5, in arm.bvh, which runs from 0 to 40 s"},
      {"SequenceNum: 2\nplay 1 stop 2", "cuts.txt:1:1: SequenceNum is 2, but the file has 1 play and stop pairs"},
      {"play 1\nplay 2", R"(cuts.txt:2:1: expected "stop", but found "play")"},
      {"play 0:30 stop 1:00", R"(cuts.txt:1:6: expected a time in seconds after "play", but found "0:30")"},
      {"play 1/2 stop 2", R"(cuts.txt:1:6: expected a time in seconds after "play", but found "1/2")"},
      {"play 1 stop 20ms", R"(cuts.txt:1:13: expected a time in seconds after "stop", but found "20ms")"},
      {"play nan stop 2", R"(cuts.txt:1:6: expected a time in seconds after "play", but found "nan")"},
      {repeated("play 1 stop 2\n", 10'001), "cuts.txt:10001:1: there are more cuts than the limit of 10000"},
      {"# Nothing yet", R"(cuts.txt:1:14: expected "play", but found the end of the file)"},
  };
  for (const auto& [text, message] : faults) CHECK_THROWS_WITH(cuts_in(text), message);
}

TEST_CASE("a stop may be as late as the end of the last frame") { CHECK(cuts_in("play 1 stop 60").size() == 1); }

}  // namespace mocapd::test
