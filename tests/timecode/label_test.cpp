#include "timecode/label.hpp"

#include "tests/support/catch.hpp"

namespace mocapd::testing {
namespace {

TimecodeLabel label(std::string_view text) { return parse_label(text).value(); }

double seconds_of(const TimecodeFormat& format, std::string_view text) { return format.time_of(label(text)).count(); }

TEST_CASE("a label has one form") {
  CHECK(label("01:02:03:04") == TimecodeLabel{1, 2, 3, 4});
  CHECK(label("1:02:03;04") == TimecodeLabel{1, 2, 3, 4, true});
  for (const char* text : {"", "12", "01:02:03", "01:02:03.04", "01:02:03:004", "-1:02:03:04", "01;02:03:04"}) {
    CHECK_FALSE(parse_label(text));
  }
}

TEST_CASE("an hour of labels lasts as long as its rate says") {
  for (const auto& [rate, seconds] :
       {std::pair(24.0, 3600.0), {25, 3600}, {30, 3600}, {23.976, 3603.6}, {29.97, 3603.6}}) {
    CHECK(std::abs(seconds_of({rate}, "01:00:00:00") - seconds) < 1e-9);
  }
  CHECK(std::abs(seconds_of({29.97}, "01:00:00;00") - 107'892 * 1.001 / 30) < 1e-9);
}

TEST_CASE("drop frame skips two labels at each minute but every tenth, and every frame has its own") {
  const TimecodeFormat format{.rate = 29.97, .is_drop_frame = true};
  const auto after = [&](std::string_view text) {
    return to_string(format.label_at(format.time_of(label(text)) + format.frame()));
  };
  CHECK(after("00:00:59;29") == "00:01:00;02");
  CHECK(after("00:09:59;29") == "00:10:00;00");
  CHECK(after("23:59:59;29") == "00:00:00;00");
  CHECK_FALSE(format.has(label("00:01:00;01")));
  CHECK_FALSE(TimecodeFormat{25}.has(label("00:00:00;05")));

  int wrong = 0;
  for (int frame = 0; frame < 40'000; ++frame) {
    const TimecodeLabel found = format.label_at(format.frame() * frame);
    wrong += format.has(found) && format.time_of(found) == format.frame() * frame ? 0 : 1;
  }
  CHECK(wrong == 0);
}

TEST_CASE("time counts from the start, through midnight, and is negative shortly before the start") {
  const TimecodeFormat format{25, label("23:59:50:00")};
  CHECK(seconds_of(format, "00:00:05:00") == 15);
  CHECK(seconds_of(format, "23:59:40:00") == -10);
  CHECK(to_string(format.label_at(15.2_s)) == "00:00:05:05");
}

}  // namespace
}  // namespace mocapd::testing
