#include "client/cpp/src/broker_session.hpp"
#include "tests/support/catch.hpp"
#include "wire_messages.hpp"

namespace mocapd::test {
namespace {

using namespace std::chrono_literals;

/// One server's view of one character, who has one joint and walks 1 m along X in each tick of 10 ms.
struct Publisher {
  std::uint64_t run_id = 0;
  std::string name = "ada";
  std::chrono::seconds epoch{1000};
  std::uint32_t view = 1;
  std::uint32_t jump_count = 0;
  std::string joint = "Hips";
  float ahead = 0;  ///< Metres, for a server whose show is another.
};

struct Merging {
  void describe(const Publisher& from) {
    merger.describe({.run_id = from.run_id,
                     .view = from.view,
                     .character = 1,
                     .name = from.name,
                     .format = client::Format::World,
                     .tick_rate = 100,
                     .joints = {{.name = from.joint, .value_count = 7}},
                     .epoch_unix_time = from.epoch},
                    now);
  }

  /// The frame's `item` tells who sent it.
  bool send(const Publisher& from, int tick) {
    const client::Frame frame{.tick = static_cast<std::uint64_t>(tick),
                              .time = tick * 10ms,
                              .item = from.run_id,
                              .jump_count = from.jump_count,
                              .values = {static_cast<float>(tick) + from.ahead, 0, 0, 0, 0, 0, 1}};
    return merger.take(from.run_id, {.view = from.view, .character = 1, .frame = frame}, now);
  }

  /// Each frame in the queue, as its name, its tick and its sender.
  std::string passed() {
    std::string text;
    while (const auto frame = inbox.pop()) {
      text += frame->description->name + std::to_string(frame->tick) + '/' + std::to_string(frame->item) + ' ';
    }
    return text;
  }

  float x_at(std::chrono::milliseconds time) const { return inbox.pose_at("ada", time).value().values[0]; }

  client::Time now{1000h};
  client::Inbox inbox{{.queue_capacity = 1024}};
  client::Merger merger{inbox, now};
};

}  // namespace

TEST_CASE_METHOD(Merging, "Of mirrored servers' frames, the first of each tick is kept") {
  const Publisher one{1};
  const Publisher two{.run_id = 2, .view = 9};
  describe(one);
  describe(two);
  for (const auto& [from, tick] : {std::pair(one, 5), {two, 5}, {two, 6}, {two, 7}, {one, 6}, {one, 7}, {one, 8}}) {
    CHECK(send(from, tick));
  }
  CHECK(passed() == "ada5/1 ada6/2 ada7/2 ada8/1 ");
  CHECK(inbox.status().late_frames == 3);
  CHECK(inbox.descriptions().size() == 1);
  CHECK((inbox.status().subscriptions == 1 && inbox.status().restarts == 0));
}

TEST_CASE_METHOD(Merging,
                 "A server that disagrees is not heard until the other has missed two frames, and then jumps") {
  const Publisher one{1};
  const Publisher astray{.run_id = 2, .ahead = 50};
  describe(one);
  describe(astray);
  send(one, 5);
  for (const int tick : {6, 7}) {
    send(astray, tick);
    send(one, tick);
  }
  for (const int tick : {8, 9, 10, 11}) send(astray, tick);
  send(one, 12);
  send(astray, 12);
  CHECK(passed() == "ada5/1 ada6/1 ada7/1 ada10/2 ada11/2 ada12/2 ");
  CHECK(x_at(85ms) == 7);
  CHECK(x_at(105ms) == 60.5F);
}

TEST_CASE_METHOD(Merging, "A mirror that goes astray is dropped, and trusted again once it agrees") {
  const Publisher one{1};
  Publisher two{2};
  describe(one);
  describe(two);
  for (const Publisher& from : {one, two}) send(from, 5);
  two.ahead = 50;
  for (const Publisher& from : {one, two}) send(from, 6);
  for (const Publisher& from : {two, one}) send(from, 7);
  two.ahead = 0;
  for (const Publisher& from : {two, one}) send(from, 8);
  for (const Publisher& from : {two, one}) send(from, 9);
  CHECK(passed() == "ada5/1 ada6/1 ada7/1 ada8/1 ada9/2 ");
  CHECK(x_at(85ms) == 8.5F);
}

TEST_CASE_METHOD(Merging, "Characters with the same ids on different servers are told apart by name") {
  const Publisher one{1};
  const Publisher two{2, "bo"};
  describe(one);
  CHECK_FALSE(send(two, 5));
  describe(two);
  for (const Publisher& from : {one, two}) send(from, 6);
  CHECK(passed() == "ada6/1 bo6/2 ");
  CHECK(inbox.descriptions().size() == 2);

  now += 3100ms;
  send(two, 316);
  merger.forget_absent(3s, now);
  REQUIRE(inbox.descriptions().size() == 1);
  CHECK(inbox.descriptions()[0]->name == "bo");
  CHECK_FALSE(inbox.pose_at("ada", 0s));
  CHECK_FALSE(send(one, 316));
}

TEST_CASE_METHOD(Merging, "The same tick of another epoch is no duplicate, but waits until the first is quiet") {
  const Publisher one{1};
  const Publisher restarted{2, "ada", 2000s};
  describe(one);
  describe(restarted);
  send(one, 100);
  now += 510ms;
  send(restarted, 99);
  now += 10ms;
  send(restarted, 100);
  send(one, 152);
  CHECK(passed() == "ada100/1 ada100/2 ");
  const auto status = inbox.status();
  CHECK((status.subscribed && status.restarts == 1 && status.server.epoch_unix_time == 2000s));
}

TEST_CASE_METHOD(Merging, "Poses are interpolated from one server's frame to its mirror's, but not over a break") {
  const Publisher one{.run_id = 1, .jump_count = 4};
  Publisher two{.run_id = 2, .view = 9};
  const Publisher new_rig{.run_id = 2, .view = 10, .joint = "Pelvis"};
  for (const Publisher& from : {one, two, new_rig}) describe(from);
  send(one, 10);
  send(two, 10);
  send(two, 11);
  ++two.jump_count;  // In the frame of tick 12, which is lost.
  send(two, 13);
  send(new_rig, 14);
  CHECK(x_at(105ms) == 10.5F);
  CHECK(x_at(120ms) == 11);
  CHECK(x_at(135ms) == 13);
  CHECK(inbox.descriptions().at(0)->joints[0].name == "Pelvis");
}

TEST_CASE_METHOD(Merging, "Of frames that were held up, only the last half second is passed on") {
  const Publisher one{1};
  describe(one);
  send(one, 0);
  now += 2005ms;
  for (const int tick : {1, 100, 150, 151, 200}) send(one, tick);
  CHECK(passed() == "ada0/1 ada151/1 ada200/1 ");
  CHECK(inbox.status().late_frames == 3);
}

TEST_CASE_METHOD(Merging, "A server's clock that runs slow does not make its frames stale") {
  const Publisher one{1};
  describe(one);
  for (int second = 0; second < 2000; ++second, now += 1s + 500us) send(one, 100 * second);
  CHECK(inbox.status().received_frames == 2000);
}

TEST_CASE("Through a broker, each run's lacking description is asked for, and nonsense is only counted") {
  client::Time now(1000h);
  client::Inbox inbox({.queue_capacity = 16});
  client::BrokerSession session({}, inbox, now);
  const auto requests_after = [&](const Bytes& message) {
    session.receive(message, now);
    return session.take_requests(now).size();
  };
  CHECK(requests_after(frame({.tick = 1})) == 1);
  CHECK(requests_after(frame({.tick = 2})) == 0);
  CHECK(requests_after(frame({.tick = 2, .run_id = 2})) == 1);
  now += 250ms;
  CHECK(requests_after(frame({.tick = 3})) == 1);

  for (const Bytes& message : {Bytes{1, 2, 3}, description({.format = wire::Format::World}), description(),
                               frame({.tick = 4, .values = {1}}), frame({.tick = 5})}) {
    CHECK(requests_after(message) == 0);
  }
  CHECK(inbox.status().invalid_datagrams == 3);
  CHECK(inbox.pop().value().tick == 5);
  CHECK_THROWS_WITH(session.take_requests(now + 3s), "no frame has arrived for 3000 ms");
}

}  // namespace mocapd::test
