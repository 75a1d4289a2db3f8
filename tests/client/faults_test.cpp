// A whole session on a simulated network that loses, delays, reorders and repeats datagrams, in both directions.

#include <cmath>
#include <map>
#include <numbers>
#include <random>

#include "session_harness.hpp"
#include "tests/support/catch.hpp"

namespace mocapd::test {
namespace {

using namespace std::chrono_literals;
using client::Nanoseconds;
using Seconds = std::chrono::duration<double>;

/// One way. It loses 10%, repeats 10%, and takes 5 ms and up to 50 more, which reorders three ticks.
class BadNetwork {
 public:
  explicit BadNetwork(unsigned seed) : random_(seed) {}

  void send(const Bytes& datagram, Nanoseconds now) {
    if (random_() % 10 == 0) return;
    for (int copies = random_() % 10 == 0 ? 2 : 1; copies > 0; --copies) {
      in_flight_.emplace(now + 5ms + std::chrono::microseconds(random_() % 50'000), datagram);
    }
  }

  std::vector<Bytes> arrivals(Nanoseconds now) {
    std::vector<Bytes> arrived;
    while (!in_flight_.empty() && in_flight_.begin()->first <= now) {
      arrived.push_back(std::move(in_flight_.extract(in_flight_.begin()).mapped()));
    }
    return arrived;
  }

 private:
  std::mt19937 random_;  ///< Used raw, since the standard's distributions differ between libraries.
  std::multimap<Nanoseconds, Bytes> in_flight_;
};

constexpr Nanoseconds jump_time = 10s;

/// A hand that circles once a second at a radius of 0.5 m, turning as it goes, and is 100 m higher after the jump.
client::Transform true_pose(Nanoseconds time) {
  const double angle = 2 * std::numbers::pi * Seconds(time).count();
  const auto narrow = [](double value) { return static_cast<float>(value); };
  return {{narrow(std::cos(angle) / 2), time >= jump_time ? 100.0F : 0.0F, narrow(std::sin(angle) / 2)},
          {0, narrow(std::sin(angle / 2)), 0, narrow(std::cos(angle / 2))}};
}

/// Ticks at 60 Hz. Every time here is on its clock.
struct SimulatedServer {
  void run(Nanoseconds now) {
    for (const Bytes& request : up.arrivals(now)) answer(request_in(request), now);
    const Nanoseconds due = Nanoseconds(1s) * tick / 60;
    if (due > now) return;
    if (is_output && tick % 30 == 0) describe(now);
    if (is_output || has_subscriber) down.send(frame_at(due), now);
    ++tick;
  }

  void answer(const wire::Message& request, Nanoseconds now) {
    Builder builder;
    if (const auto* ping = request.body_as_Ping()) {
      down.send(finish(builder, wire::CreatePong(builder, ping->client_time_ns(), now.count(), now.count())), now);
    } else if (const auto* subscribe = request.body_as_Subscribe()) {
      down.send(subscribe->cookie() == 42 ? welcome(first_run, wire::Format::World) : challenge(42), now);
      has_subscriber = has_subscriber || subscribe->cookie() == 42;
    } else {
      describe(now);
    }
  }

  void describe(Nanoseconds now) {
    for (const Bytes& piece : in_thirds(description({.format = wire::Format::World, .parents = {-1}}), tick)) {
      down.send(piece, now);
    }
  }

  Bytes frame_at(Nanoseconds due) const {
    const auto [p, q] = true_pose(due);
    const std::vector values{p.x, p.y, p.z, q.x, q.y, q.z, q.w};
    Builder builder;
    return finish(builder, wire::CreateFrameDirect(builder, 1, 7, 1, tick, due.count(), 0, 0, 1, {}, {},
                                                   due == jump_time, due >= jump_time ? 1 : 0, nullptr, &values));
  }

  BadNetwork up, down;
  bool is_output = false;
  bool has_subscriber = false;
  int tick = 0;
};

/// What an engine would have shown.
struct Errors {
  void add(const client::Frame& pose, Nanoseconds time) {
    // Around the jump, one frame is held for as long as its neighbours were lost. It must not be a blend.
    const bool is_at_jump = std::chrono::abs(time - jump_time) < 100ms;
    const auto [p, q] = true_pose(is_at_jump ? pose.time : time);
    const client::Point at = pose.world_position(0);
    const client::Quat turn = pose.world_rotation(0);
    const double cosine = std::min(std::abs(double{turn.y} * q.y + double{turn.w} * q.w), 1.0);
    metres.push_back(std::hypot(at.x - p.x, at.y - p.y, at.z - p.z));
    degrees.push_back(2 * std::acos(cosine) * 180 / std::numbers::pi);
  }

  static double percentile(std::vector<double> values, std::size_t percent) {
    std::ranges::sort(values);
    return values.at((values.size() - 1) * percent / 100);
  }

  std::vector<double> metres, degrees, clock_seconds;
};

}  // namespace

TEST_CASE("Poses stay true through 10% loss, 50 ms of jitter, reordering and duplicates") {
  const auto transport = GENERATE(client::Transport::Udp, client::Transport::Listen);
  const unsigned seed = GENERATE(range(1U, 9U));
  const double drift = seed % 2 == 0 ? 50e-6 : -50e-6;  // Of the client's clock.
  const bool is_listener = transport == client::Transport::Listen;
  CAPTURE(is_listener, seed);

  Harness harness(transport, client::Format::World);
  SimulatedServer server{BadNetwork(seed), BadNetwork(seed + 100), is_listener};
  const client::Time start = harness.now;
  Errors errors;
  Nanoseconds shown{};
  for (Nanoseconds now{}; now < 30s; now += 1ms) {
    harness.now = start + std::chrono::duration_cast<Nanoseconds>(now * (1 + drift));
    server.run(now);
    harness.receive(server.down.arrivals(now));
    for (const Bytes& request : harness.session.take_requests(harness.now)) server.up.send(request, now);
    if (now < 5s || now % 11ms != 0ms) continue;  // An engine at 91 Hz, once it has settled.

    const Nanoseconds time = harness.inbox.playout_time(harness.now).value();
    if (time <= shown || now - time > 250ms) FAIL("the playout time is " << time.count() << " at " << now.count());
    shown = time;
    errors.add(harness.inbox.pose_at("ada", time).value(), time);
    const Nanoseconds expected = is_listener ? now - 5ms : now;
    errors.clock_seconds.push_back(std::abs(Seconds(*harness.inbox.server_time(harness.now) - expected).count()));
  }
  CHECK(harness.inbox.status().late_frames > 300);

  // A chord over n ticks strays 0.5 * (1 - cos(n * 3 degrees)) m: 0.69 mm for 1, and 6.2 mm for 3.
  CHECK(Errors::percentile(errors.metres, 50) < 0.0007);
  CHECK(Errors::percentile(errors.metres, 99) < 0.0062);
  CHECK(Errors::percentile(errors.degrees, 99) < 0.1);
  // The worst is a pose held for one tick, in which the hand moves 52 mm and turns 6 degrees.
  CHECK(Errors::percentile(errors.metres, 100) < 0.053);
  CHECK(Errors::percentile(errors.degrees, 100) < 6);
  CHECK(Errors::percentile(errors.clock_seconds, 100) < 0.005);
}

}  // namespace mocapd::test
