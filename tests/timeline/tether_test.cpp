#include <random>

#include "tests/support/clips.hpp"
#include "tests/support/near.hpp"
#include "timeline/playback/playback.hpp"

namespace mocapd::testing {
namespace {

constexpr double kRadius = 4;

/// A live change stays on one rig.
std::shared_ptr<const Capture> the_glider() {
  static const auto capture = glider();
  return capture;
}

/// A loop of 3 m, at 1 m/s, which only `within` keeps from walking off.
std::shared_ptr<const Timeline> tethered(double second_cut = 1) {
  return compile(
      the_glider(),
      {.items = {{.id = 1, .out = 2_s}, {.id = 2, .out = Seconds(second_cut)}}, .loop = true, .within = kRadius});
}

/// From the origin, over so many seconds, at ten ticks a second.
double furthest(const Playback& playback, Tick from, Tick seconds) {
  double distance = 0;
  for (Tick tick = from; tick < from + 10 * seconds; ++tick) {
    distance = worse(distance, glm::length(playback.alignment_at(tick).position));
  }
  return distance;
}

TEST_CASE("after any number of live changes, a loop comes back within its distance of where it first started") {
  std::mt19937 random(GENERATE(1U, 2U, 3U));
  Playback playback(tethered(), {}, TickRate(10), 0, false);
  Tick tick = 0;
  double strayed = 0;
  for (int change = 0; change < 100; ++change) {
    const auto seconds = static_cast<Tick>(1 + random() % 5);
    strayed = worse(strayed, furthest(playback, tick, seconds));
    tick += 10 * seconds + static_cast<Tick>(random() % 10);
    const std::array changes = {playback.cut_to(tick, random() % 2, {}), playback.skipped(tick),
                                playback.edited(tick, tethered(0.8 + 0.1 * static_cast<double>(random() % 4)), {}),
                                playback.interrupted(tick, compile(the_glider(), {{{.out = 1_s}}}), {})};
    playback = changes[random() % changes.size()];
  }
  CHECK(strayed < 2 * kRadius);
  CHECK(furthest(playback, tick + 300, 100) < kRadius + 0.01);

  SECTION("and so it does after a restart") {
    const Playback restarted = Playback(playback.shared_timeline(), {}, TickRate(10), 0, false);
    const Playback cut = playback.cut_to(tick + 315, 0, {}).cut_to(tick + 340, 0, {});
    CHECK(furthest(restarted.resumed(0, cut.resume_point_at(tick + 345)), 300, 100) < kRadius + 0.01);
  }
}

}  // namespace
}  // namespace mocapd::testing
