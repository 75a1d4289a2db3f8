#include "steering/crowd/ground_track.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/walking.hpp"

namespace mocapd::testing {
namespace {

TEST_CASE("thirty in 8 by 5 m stay inside, keep apart and keep moving") {
  const CrowdRecord record = watch_crowd(three_steps(), {.area = {{-4, -2.5}, {4, 2.5}}, .seed = 7}, 30, 150_s);
  CHECK(record.furthest_outside == 0);
  CHECK(record.nearest_pair >= 0.5);
  CHECK(record.longest_stay < 60_s);
  CHECK(record.metres_walked > 30 * 15);
}

TEST_CASE("with nothing to avoid, wanderers walk through each other") {
  CHECK(watch_crowd(three_steps(), {.area = {{0, 0}, {2, 2}}, .avoid = 0}, 8, 30_s).nearest_pair < 0.2);
}

TEST_CASE("two tracks that pass between beats crowd each other") {
  const GroundTrack east(0, {{-1, 0}, {1, 0}});
  const GroundTrack west(0, {{1, 0.3}, {-1, 0.3}});
  CHECK(std::abs(east.crowding(west, 0.5, 0) - 0.2 * 0.2) < 1e-9);
  CHECK(east.crowding(west, 0.29, 0) == 0);
  CHECK(east.crowding(west, 0.5, 1) == 0);
}

TEST_CASE("a track is crowded by one that comes to where it has stopped, however much later") {
  const GroundTrack stopped(0, {{0, 0}});
  CHECK(stopped.crowding(GroundTrack(1000, {{5, 0}, {0.4, 0}}), 0.5, 0) > 0);
}

}  // namespace
}  // namespace mocapd::testing
