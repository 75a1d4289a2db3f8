#include "timeline/playback/playback.hpp"

#include "tests/support/clips.hpp"
#include "tests/support/near.hpp"

namespace mocapd::testing {
namespace {

using namespace std::chrono_literals;

constexpr Tick kStart = 5'000'000'000;  ///< Far from zero, where a count that is too narrow would show.

Transform hips_on(const Playback& playback, Tick tick) {
  Figure figure(stick());
  playback.sample(tick, figure);
  return figure.pose[0];
}

Playback gliding(bool loop = false) {
  return {compile(glider(), {.items = {Item()}, .loop = loop}), Placement().shifted({5, 0}), TickRate(10), kStart,
          false};
}

TEST_CASE("ticks are due at exact multiples of the period, at a fractional rate and after a year") {
  const TickRate rate(29.97);
  CHECK(rate.time_of(2997) == 100s);
  CHECK(std::chrono::abs(rate.time_of(2997 * Tick{315360}) - 31'536'000s) < 10ns);
  CHECK(rate.tick_at(100s) == 2997);
  CHECK(rate.tick_at(100s - 1ns) == 2996);
}

TEST_CASE("pause holds the pose and play goes on from it, with no jump") {
  const Playback paused = gliding().paused(kStart + 15);
  CHECK(hips_on(paused, kStart + 99).position == near(5, 1, 1.5));
  CHECK(paused.status_at(kStart + 99).state == PlayState::Paused);
  const Playback resumed = paused.played(kStart + 100);
  CHECK(hips_on(resumed, kStart + 105).position == near(5, 1, 2));
  CHECK(resumed.jumps() == 0);
}

TEST_CASE("seeking gives exactly the pose that playing gives") {
  const auto timeline = compile(real_capture("01_01"), {{{.in = 1_s, .out = 3_s}, {.in = 8_s, .out = 10_s}}});
  const Playback playing(timeline, {}, TickRate(60), 0, false);
  const Playback sought = playing.sought(1000, 2.05_s);
  Figure by_playing(timeline->rig().skeleton);
  Figure by_seeking = by_playing;
  playing.sample(123, by_playing);
  sought.sample(1000, by_seeking);
  CHECK(by_playing.pose.positions == by_seeking.pose.positions);
  CHECK(by_playing.pose.rotations == by_seeking.pose.rotations);
  CHECK(sought.jumps() == 1);
  CHECK_THROWS_WITH(playing.sought(0, 4.1_s), mentions("runs from 0 to 4 s"));
}

TEST_CASE("stop goes back to the start of the first pass and pauses") {
  const Playback stopped = gliding(true).stopped(kStart + 130);
  CHECK(stopped.status_at(kStart + 200).pass == 0);
  CHECK(hips_on(stopped, kStart + 200).position == near(5, 1, 0));
  CHECK(stopped.jumps() == 1);
}

TEST_CASE("play starts a finished playlist again") {
  const Playback finished = gliding();
  CHECK(finished.status_at(kStart + 40).state == PlayState::Finished);
  CHECK(hips_on(finished.played(kStart + 50), kStart + 60).position == near(5, 1, 1));
}

TEST_CASE("a new playlist starts where the figure stands, until a seek sends it home") {
  const auto rig = glider(90);
  const Playback first(compile(rig, {{Item()}}), {}, TickRate(10), 0, false);
  const Playback second = first.replaced(10, compile(rig, {{{.in = 2_s}}}), {});
  CHECK(hips_on(second, 10).position == near(0, 1, 1));
  CHECK(heading_of(hips_on(second, 10).rotation) == Approx(90));
  CHECK(hips_on(second, 17).position == near(-0.7, 1, 1));
  CHECK(second.jumps() == 0);
  CHECK(hips_on(second.sought(20, 0.5_s), 20).position == near(0, 1, 2.5));
}

TEST_CASE("a placement's power is that many of it in a row") {
  const Placement step = Placement::taking({1, 2}, {4, -1}, GENERATE(0.0, 1e-9, 0.7, kPi, -2.0));
  Placement chained;
  for (int n = 0; n < 1000; ++n) chained = step * chained;
  CHECK(glm::distance(step.repeated(1000) * GroundPoint(3, 5), chained * GroundPoint(3, 5)) < 1e-7);
  CHECK((step * step.inverse()).is_near({}));
}

}  // namespace
}  // namespace mocapd::testing
