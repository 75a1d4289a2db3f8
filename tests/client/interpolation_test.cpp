#include <algorithm>
#include <cmath>
#include <random>

#include "client/cpp/src/inbox.hpp"
#include "tests/support/catch.hpp"

namespace mocapd::client {
namespace {

using namespace std::chrono_literals;

/// An inbox that holds frames of a figure with one joint. A tick is 100 ms.
struct Reel {
  explicit Reel(Format format, std::size_t value_count, std::vector<Channel> channels = {})
      : rig(std::make_shared<Description>(
            Description{.name = "ada",
                        .format = format,
                        .joints = {{.channels = std::move(channels), .value_count = value_count}}})) {}

  void add(int tick, std::vector<float> values, Frame frame = {}) {
    frame.description = rig;
    frame.tick = tick;
    frame.time = tick * 100ms;
    frame.values = std::move(values);
    inbox.push(std::move(frame), Time(1000h));
  }

  Frame at(Nanoseconds time) const { return inbox.pose_at("ada", time).value(); }

  std::shared_ptr<const Description> rig;
  Inbox inbox{{.queue_capacity = 16, .history = 1s}};
};

void check_values(const Frame& pose, const std::vector<float>& expected) {
  REQUIRE(pose.values.size() == expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) CHECK(pose.values[i] == Approx(expected[i]).margin(1e-4));
}

/// The cosine of half the angle between two rotations.
double closeness(const Quat& a, const Quat& b) { return std::abs(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w); }

}  // namespace

TEST_CASE("Positions move in a line, and quaternions turn evenly by the shorter way") {
  Reel reel(Format::World, 7);
  reel.add(1, {0, 0, 0, 0, 0, 0, 1}, {.playhead = 1});
  reel.add(2, {4, 8, -4, 0, -0.8660254F, 0, -0.5F}, {.playhead = 2});  // 120 degrees about Y, with the other sign.
  const Frame pose = reel.at(125ms);
  check_values(pose, {1, 2, -1, 0, 0.258819F, 0, 0.965926F});  // 30 degrees.
  CHECK((pose.time == 125ms && pose.tick == 1 && pose.playhead == 1.25));
}

TEST_CASE("Show time is interpolated only while it runs on, and never across a jump") {
  Reel reel(Format::Channels, 1, {Channel::Xposition});
  reel.add(1, {0});
  reel.add(2, {0}, {.show_time = 0});
  reel.add(3, {0}, {.show_time = 2});
  reel.add(4, {0}, {.show_time = 1});
  reel.add(5, {0}, {.jump_count = 1, .show_time = 60});
  reel.add(6, {0}, {.jump_count = 1});
  CHECK_FALSE(reel.at(150ms).show_time);
  CHECK(reel.at(225ms).show_time == 0.5);
  CHECK(reel.at(350ms).show_time == 2);
  CHECK(reel.at(450ms).show_time == 1);
  CHECK(reel.at(550ms).show_time == 60);
}

TEST_CASE("Euler angles cross their seam") {
  Reel segments(Format::Segments, 9);
  segments.add(1, {0, 0, 0, 0, 170, 0, 1, 1, 1});
  segments.add(2, {0, 0, 0, 0, -150, 0, 5, 1, 1});
  check_values(segments.at(175ms), {0, 0, 0, 0, -160, 0, 4, 1, 1});

  Reel hinge(Format::Channels, 2, {Channel::Zrotation, Channel::Xposition});
  hinge.add(1, {-170, -170});
  hinge.add(2, {170, 170});
  check_values(hinge.at(150ms), {180, 0});
}

TEST_CASE("In every order of channels, and at gimbal lock, halfway is half the turn from both ends") {
  std::vector order{Channel::Xrotation, Channel::Yrotation, Channel::Zrotation};
  std::mt19937 random(1);
  const auto angle = [&] { return static_cast<float>(random() % 360) - 179; };
  do {
    for (int trial = 0; trial < 20; ++trial) {
      Reel reel(Format::Channels, 3, order);
      reel.add(1, {angle(), trial % 2 == 0 ? 90 : angle(), angle()});
      reel.add(2, {angle(), trial % 4 == 0 ? 90 : angle(), angle()});
      const Quat from = reel.at(100ms).world_rotation(0);
      const Quat middle = reel.at(150ms).world_rotation(0);
      const Quat to = reel.at(200ms).world_rotation(0);
      const double half = std::sqrt((1 + closeness(from, to)) / 2);
      CHECK(closeness(from, middle) == Approx(half).margin(1e-5));
      CHECK(closeness(middle, to) == Approx(half).margin(1e-5));
    }
  } while (std::ranges::next_permutation(order).found);
}

TEST_CASE("A figure moves evenly while its origin moves") {
  Reel reel(Format::Local, 7);
  reel.add(1, {1023, 0, 0, 0, 0, 0, 1});
  reel.add(2, {1, 0, 0, 0, 0, 0, 1}, {.origin = {1024, 0, 0}});
  CHECK(reel.at(175ms).world_position(0).x == 1024.5);
}

TEST_CASE("Curves move in a line, and are held before a jump") {
  Reel reel(Format::Channels, 1, {Channel::Zrotation});
  reel.add(1, {0}, {.curves = {0, 1, -170}});
  reel.add(2, {0}, {.curves = {1, 1, 170}});
  reel.add(3, {0}, {.jump = true, .jump_count = 1, .curves = {0, 0, 0}});
  CHECK(reel.at(125ms).curves == std::vector<float>{0.25F, 1, -85});
  CHECK(reel.at(275ms).curves == std::vector<float>{1, 1, 170});
}

TEST_CASE("Nothing lies between the two sides of a jump or of a new rig") {
  Reel reel(Format::Channels, 1, {Channel::Xposition});
  reel.add(1, {1});
  SECTION("a jump") { reel.add(3, {9}, {.jump = true, .jump_count = 1}); }
  SECTION("a jump whose first frame was lost") { reel.add(3, {9}, {.jump_count = 1}); }
  SECTION("a new rig") {
    reel.rig = std::make_shared<Description>(*reel.rig);
    reel.add(3, {9});
  }
  CHECK((reel.at(299ms).values[0] == 1 && reel.at(299ms).time == 100ms));
  CHECK(reel.at(300ms).values[0] == 9);
}

TEST_CASE("A late frame fills its gap, and the ends of the history are held") {
  Reel reel(Format::Channels, 1, {Channel::Xposition});
  CHECK_FALSE(reel.inbox.pose_at("ada", 0s));
  reel.add(1, {0});
  reel.add(3, {2});
  CHECK(reel.at(200ms).values[0] == 1);
  reel.add(2, {7});
  reel.add(2, {8});
  CHECK(reel.at(200ms).values[0] == 7);
  CHECK((reel.at(Nanoseconds::min()).tick == 1 && reel.at(Nanoseconds::max()).tick == 3));

  for (int tick = 4; tick <= 30; ++tick) reel.add(tick, {0});
  CHECK(reel.at(0s).tick == 20);
  reel.inbox.note_failure(Fault::Restarted, "");
  CHECK_FALSE((reel.inbox.pose_at("ada", 0s) || reel.inbox.server_time(Time(1000h))));
}

}  // namespace mocapd::client
