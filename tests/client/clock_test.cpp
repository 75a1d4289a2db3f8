#include "client/cpp/src/server_clock.hpp"
#include "tests/support/catch.hpp"

namespace mocapd::client {

using namespace std::chrono_literals;

TEST_CASE("The offset is the middle of the quickest journey each way") {
  const Time start(1000h);  // The server's clock reads 50 s.
  ServerClock clock(1s);
  CHECK_FALSE(clock.server_time(start));
  // Out in 2 ms and back in 30, with 10 ms at the server; then out in 40 ms and back in 4.
  clock.note_pong({start, 50'002ms, 50'012ms}, start + 42ms);
  CHECK(clock.server_time(start + 42ms) == 50'042ms - 14ms);
  clock.note_pong({start + 100ms, 50'140ms, 50'140ms}, start + 144ms);
  CHECK(clock.uncertainty() == 3ms);
  CHECK(clock.server_time(start + 164ms) == 50'164ms - 13ms);  // It glides, by 1 ms in 20.
  CHECK(clock.server_time(start + 1s) == 51s - 1ms);
}

TEST_CASE("With frames alone, the clock is behind by their quickest journey") {
  const Time start(1000h);
  ServerClock clock(1s);
  clock.note_frame(0ms, start + 30ms);
  clock.note_frame(100ms, start + 105ms);
  clock.note_frame(200ms, start + 250ms);
  CHECK(clock.server_time(start + 1s) == 995ms);
  CHECK_FALSE(clock.uncertainty());
}

TEST_CASE("With frames alone, a clock that runs very fast does not run away") {
  const Time start(1000h);
  ServerClock clock(1s);
  for (Nanoseconds due{}; due <= 1h; due += 100ms)
    clock.note_frame(due, start + due + due / 2000);  // 500 in a million.
  CHECK(std::chrono::abs(clock.server_time(start + 1h + 1800ms).value() - 1h) < 15ms);
}

TEST_CASE("A clock that was suspended is put right at once") {
  const Time start(1000h);
  const auto leap = GENERATE(as<Nanoseconds>{}, 1h, -1h);
  ServerClock clock(1s);
  clock.note_pong({start, 5h + 1ms, 5h + 1ms}, start + 2ms);
  clock.note_pong({start + 1s, 5h + leap + 1001ms, 5h + leap + 1001ms}, start + 1002ms);
  CHECK(std::chrono::abs(clock.server_time(start + 1002ms).value() - (5h + leap + 1002ms)) <= 1ms);
}

TEST_CASE("The playout delay grows after a stall and shrinks again") {
  const Time start(1000h);
  ServerClock clock(1s);
  Nanoseconds newest{};
  const auto play_until = [&](Nanoseconds end, Nanoseconds step) {
    for (; newest < end; newest += step) {
      clock.note_frame(newest + step, start + newest + step);
      clock.note_wait(newest, start + newest + step);
    }
    return clock.playout_delay(start + newest);
  };
  CHECK(play_until(1s, 20ms) == 25ms);
  play_until(1080ms, 80ms);
  CHECK(play_until(4s, 20ms) == 100ms);
  CHECK(play_until(9s, 20ms) == 25ms);
}

}  // namespace mocapd::client
