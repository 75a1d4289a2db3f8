#include "session_harness.hpp"
#include "tests/support/catch.hpp"
#include "wire_messages.hpp"

namespace mocapd::test {

using client::Transport;
using Ticks = std::vector<std::uint64_t>;

TEST_CASE("A UDP session proves its address, keeps the subscription alive and says goodbye") {
  Harness harness(Transport::Udp, client::Format::World);
  const Bytes first = harness.requests_after(0).at(0);
  const auto& subscribe = *request_in(first).body_as_Subscribe();
  CHECK(subscribe.characters()->Get(0)->str() == "ada");
  CHECK(subscribe.options()->format() == wire::Format::World);
  CHECK(subscribe.padding()->size() == 64);
  CHECK(harness.session.farewell().empty());
  CHECK(harness.requests_after(250) == std::vector<Bytes>{first});

  harness.receive({challenge(42), challenge(42)});
  const auto answers = harness.requests_after(0);
  REQUIRE(answers.size() == 1);
  CHECK(request_in(answers[0]).body_as_Subscribe()->cookie() == 42);

  harness.receive({welcome(first_run, wire::Format::World)});
  CHECK(harness.inbox.status().subscribed);
  CHECK(harness.requests_after(100).empty());
  CHECK(harness.requests_after(900) == answers);

  harness.receive({challenge(43), welcome(first_run, wire::Format::World)});
  CHECK(harness.inbox.status().subscriptions == 1);
  CHECK(request_in(harness.pings.at(0)).body_as_Ping()->cookie() == 42);
  CHECK(request_in(harness.session.farewell()).body_as_Unsubscribe()->cookie() == 43);
}

TEST_CASE("A TCP session pings, so that an empty stage is not taken for silence") {
  Harness harness(Transport::Tcp);
  harness.requests_after(0);
  harness.receive({welcome()});
  for (int second = 0; second < 10; ++second) {
    CHECK(harness.requests_after(1000).empty());
    CHECK(std::ssize(harness.pings) == second + 1);
    harness.receive({pong()});
  }
  CHECK_NOTHROW(harness.requests_after(2999));
  CHECK(harness.session.next_deadline() == harness.now + std::chrono::milliseconds(1));
  CHECK_THROWS_WITH(harness.requests_after(1), "no answer for 3000 ms");
}

TEST_CASE("A session ends when it is refused or the server restarts") {
  Harness harness(GENERATE(Transport::Tcp, Transport::Udp));
  SECTION("refused") { CHECK_THROWS_WITH(harness.receive({refusal("no ada")}), mentions("refused: no ada")); }
  SECTION("another format") {
    CHECK_THROWS_WITH(harness.receive({welcome(first_run, wire::Format::Local)}), mentions("format segments"));
  }
  SECTION("restarted") { CHECK_THROWS_WITH(harness.receive({welcome(), welcome(0xB2)}), mentions("restarted")); }
}

TEST_CASE("After an error over UDP, a pong is no sign of life until the next welcome") {
  Harness harness(Transport::Udp);
  harness.receive({welcome(), refusal("no ada")});
  SECTION("the renewals stay refused") {
    harness.requests_after(2000);
    harness.receive({refusal("no ada"), pong()});
    CHECK_THROWS_WITH(harness.requests_after(1000), mentions("no answer for 3000 ms"));
  }
  SECTION("one is accepted") {
    harness.receive({welcome()});
    harness.requests_after(2000);
    harness.receive({pong()});
    CHECK_NOTHROW(harness.requests_after(2000));
  }
}

TEST_CASE("Every option is asked for, and one that the server ignores is a refusal") {
  Harness harness({.format = client::Format::Local,
                   .axes = client::Axes::Unity,
                   .metres_per_unit = 0.01,
                   .rate_divisor = 3,
                   .joints = {"Hips"},
                   .packed_rotations = true,
                   .token = "sesame"});
  const Bytes request = harness.requests_after(0).at(0);
  const auto& subscribe = *request_in(request).body_as_Subscribe();
  const auto& options = *subscribe.options();
  CHECK((options.axes() == wire::Axes::Unity && options.metres_per_unit() == 0.01 && options.rate_divisor() == 3));
  CHECK((options.joints()->Get(0)->str() == "Hips" && options.packed_rotations()));
  CHECK(subscribe.token()->str() == "sesame");
  CHECK_THROWS_WITH(harness.receive({welcome(first_run, wire::Format::Local)}), mentions("the axes unity"));
}

TEST_CASE("A character is forgotten at its farewell, or when its frames stop") {
  Harness harness(Transport::Udp);
  harness.receive({welcome(), description(), frame({.tick = 1})});
  REQUIRE(harness.inbox.pose_at("ada", {}));
  SECTION("farewell") { harness.receive({farewell({99, 7})}); }
  SECTION("silence") {
    for (int second = 0; second < 5; ++second) {
      CHECK(harness.inbox.descriptions().size() == 1);
      harness.requests_after(1000);
      harness.receive({welcome()});
    }
  }
  CHECK(harness.inbox.descriptions().empty());
  CHECK_FALSE(harness.inbox.pose_at("ada", {}));
}

TEST_CASE("A late farewell spares the character that took the name") {
  Harness harness(Transport::Udp);
  harness.receive({description(), frame({.tick = 1}), description({.view = 2, .character = 8}),
                   frame({.tick = 2, .view = 2, .character = 8}), farewell({7})});
  CHECK(harness.inbox.pose_at("ada", std::chrono::hours(1)).value().description->character == 8);
}

TEST_CASE("A listener sends nothing, joins at a description, and keeps to one sender") {
  Harness harness(Transport::Listen, client::Format::World);
  harness.receive({frame({.tick = 1})});
  CHECK_FALSE(harness.inbox.status().subscribed);
  harness.receive({description(), description({.view = 2, .character = 8, .name = "bo"}), description({.view = 3}),
                   frame({.tick = 2}), frame({.tick = 2, .view = 2, .character = 8}), frame({.tick = 3, .view = 3}),
                   frame({.tick = 4, .run_id = 2}), frame({.tick = 5})});
  CHECK(harness.take_ticks() == Ticks{2, 5});
  CHECK((harness.inbox.status().subscribed && harness.inbox.descriptions().size() == 1));
  CHECK((harness.requests_after(2000).empty() && harness.pings.empty() && harness.session.farewell().empty()));
  CHECK_THROWS_WITH(harness.receive({frame({.tick = 4, .run_id = 2})}), mentions("restarted"));
}

TEST_CASE("TCP messages are found however the stream is cut") {
  Bytes stream;
  for (const Bytes& message : {welcome(), description(), frame({.tick = 0}), frame({.tick = 1})}) {
    stream.insert(stream.end(), message.begin(), message.end());
  }
  const auto step = GENERATE(as<std::size_t>{}, 1, 7, 100, 100000);
  Harness harness(Transport::Tcp);
  for (std::size_t at = 0; at < stream.size(); at += step) {
    harness.session.receive(std::span(stream).subspan(at, std::min(step, stream.size() - at)), harness.now);
  }
  CHECK(harness.take_ticks() == Ticks{0, 1});
}

TEST_CASE("Late and duplicate frames are discarded, for each character separately") {
  Harness harness(Transport::Udp);
  harness.receive({welcome(), description(), description({.view = 2, .character = 8, .name = "bo"}), frame({.tick = 5}),
                   frame({.tick = 7}), frame({.tick = 6}), frame({.tick = 7}),
                   frame({.tick = 6, .view = 2, .character = 8})});
  CHECK(harness.take_ticks() == Ticks{5, 7, 6});
  CHECK(harness.inbox.status().late_frames == 2);
}

TEST_CASE("A late description or frame does not bring back an old rig") {
  Harness harness(Transport::Udp);
  harness.requests_after(0);
  harness.receive({welcome(), description(), frame({.tick = 1}), description({.view = 2, .revision = 2}), description(),
                   frame({.tick = 2}), frame({.tick = 3, .view = 2, .revision = 2})});
  CHECK(harness.inbox.pop()->description->revision == 1);
  CHECK(harness.inbox.pop()->description->revision == 2);
  CHECK(harness.inbox.descriptions().at(0)->view == 2);
  CHECK(harness.requests_after(0).empty());
}

TEST_CASE("A character comes back with its first revision, even if its farewell and its description were lost") {
  Harness harness(Transport::Udp);
  const Bytes earlier_rig = description({.view = 2, .revision = 2});
  harness.receive({welcome(), earlier_rig, frame({.tick = 1, .view = 2, .revision = 2})});
  harness.requests_after(0);

  harness.receive({frame({.tick = 3, .view = 3})});
  CHECK(request_in(harness.requests_after(0).at(0)).body_as_Describe()->view() == 3);
  harness.receive({description({.view = 3}), earlier_rig, frame({.tick = 2, .view = 2, .revision = 2}),
                   frame({.tick = 4, .view = 3})});
  CHECK(harness.take_ticks() == Ticks{1, 4});
  CHECK(harness.requests_after(0).empty());
}

TEST_CASE("A lost description is asked for, though not on every frame") {
  Harness harness(Transport::Udp);
  harness.receive({challenge(42), welcome()});
  harness.requests_after(0);

  harness.receive({frame({.tick = 1, .view = 9}), frame({.tick = 2, .view = 9})});
  const auto requests = harness.requests_after(250);
  REQUIRE(requests.size() == 1);
  CHECK(request_in(requests[0]).body_as_Describe()->view() == 9);
  CHECK(request_in(requests[0]).body_as_Describe()->cookie() == 42);

  harness.receive({frame({.tick = 3, .view = 9}), description({.view = 9}), frame({.tick = 4, .view = 9})});
  CHECK(harness.requests_after(0) == requests);
  CHECK(harness.take_ticks() == Ticks{4});

  for (std::uint32_t view = 100; view < 1200; ++view) harness.receive({frame({.tick = 5, .view = view})});
  CHECK(harness.requests_after(0).size() == 1023);
}

TEST_CASE("A full queue drops its oldest frames and counts them") {
  Harness harness(Transport::Tcp, client::Format::Segments, 2);
  harness.receive({welcome(), description()});
  for (std::uint64_t tick = 1; tick <= 5; ++tick) harness.receive({frame({.tick = tick})});
  CHECK(harness.take_ticks() == Ticks{4, 5});
  CHECK(harness.inbox.status().received_frames == 5);
  CHECK(harness.inbox.status().dropped_frames == 3);
}

TEST_CASE("Fragments are joined in any order, among duplicates and other messages") {
  Harness harness(Transport::Udp);
  const auto rig = in_thirds(description(), 1);
  const auto pose = in_thirds(frame({.tick = 9}), 2);
  harness.receive({rig[2], pose[1], rig[0], rig[0], fragment(2, 3, 4, {1}), pose[2], rig[1], pose[0], pose[0]});
  CHECK(harness.take_ticks() == Ticks{9});
}

TEST_CASE("An incomplete message is dropped when it is old or crowded out") {
  Harness harness(Transport::Udp);
  const auto pose = in_thirds(frame({.tick = 9}), 1);
  harness.receive({description(), pose[0], pose[1]});
  SECTION("by age") { harness.now += std::chrono::seconds(3); }
  SECTION("by count") {
    for (std::uint64_t id = 2; id < 4098; ++id) harness.receive({fragment(id, 0, 2, {})});
  }
  SECTION("by size") {
    for (std::uint16_t index = 0; index < 150; ++index) harness.receive({fragment(2, index, 1000, Bytes(60000))});
  }
  harness.receive({pose[2]});
  CHECK(harness.take_ticks().empty());
}

}  // namespace mocapd::test
