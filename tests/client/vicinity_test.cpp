#include <array>
#include <cmath>
#include <limits>

#include "mocapctl_harness.hpp"
#include "mocapd/client.h"
#include "mock_servers.hpp"
#include "session_harness.hpp"
#include "tests/support/catch.hpp"

namespace mocapd::test {
namespace {

using client::Transport;
using client::Vicinity;

Bytes welcome_with_vicinity() {
  Builder builder;
  return finish(builder, wire::CreateWelcomeDirect(builder, "9.9", 60, 0, 5000, 1234, true));
}

std::string vicinity_text(const wire::Vicinity* sent) {
  if (!sent) return "anywhere";
  std::string text;
  for (const double number : {sent->x(), sent->y(), sent->z(), sent->radius()}) {
    text += (text.empty() ? "" : ",") + std::to_string(std::lround(number));
  }
  return text;
}

/// Each request's type, vicinity and cookie.
std::string told_in(const std::vector<Bytes>& requests) {
  std::string text;
  for (const Bytes& request : requests) {
    const wire::Message& message = request_in(request);
    text += (text.empty() ? "" : "; ") + std::string(wire::EnumNameBody(message.body_type()));
    const auto add = [&](const auto* body) {
      if (body) text += ' ' + vicinity_text(body->vicinity()) + ' ' + std::to_string(body->cookie());
    };
    add(message.body_as_Subscribe());
    add(message.body_as_SetVicinity());
  }
  return text;
}

std::string next_told(TcpMock& server) {
  std::string text = "Ping";
  while (text == "Ping") text = told_in({server.read_message()});
  return text;
}

}  // namespace

TEST_CASE("A vicinity is sent when it changes, no more than 30 times a second, and the last one always is") {
  Harness harness({.vicinity = Vicinity{1, 2, 3, 4}});
  CHECK(told_in(harness.requests_after(0)) == "Subscribe 1,2,3,4 0");
  harness.session.set_vicinity(Vicinity{5, 6, 7, 8});
  CHECK(harness.requests_after(100).empty());
  harness.receive({welcome_with_vicinity()});
  CHECK(told_in(harness.requests_after(0)) == "SetVicinity 5,6,7,8 0");

  std::size_t moves = 0;
  for (int millisecond = 1; millisecond <= 1000; ++millisecond) {
    harness.session.set_vicinity(Vicinity{.x = static_cast<double>(millisecond), .radius = 9});
    moves += harness.requests_after(1).size();
  }
  CHECK((moves >= 25 && moves <= 30));
  CHECK(harness.session.next_deadline() <= harness.now + std::chrono::milliseconds(40));
  CHECK(told_in(harness.requests_after(40)) == "SetVicinity 1000,0,0,9 0");

  harness.session.set_vicinity(Vicinity{1000, 0, 0, 9});
  CHECK(harness.requests_after(100).empty());
  harness.session.set_vicinity(std::nullopt);
  CHECK(told_in(harness.requests_after(0)) == "SetVicinity anywhere 0");
}

TEST_CASE("Over UDP a move has the cookie, and renewals and answers to a challenge have the latest vicinity") {
  Harness harness({.transport = Transport::Udp});
  harness.receive({challenge(42), welcome_with_vicinity()});
  CHECK(told_in(harness.requests_after(0)) == "Subscribe anywhere 0; Subscribe anywhere 42");
  harness.session.set_vicinity(Vicinity{1, 2, 3, 4});
  CHECK(told_in(harness.requests_after(0)) == "SetVicinity 1,2,3,4 42");
  CHECK(told_in(harness.requests_after(1000)) == "Subscribe 1,2,3,4 42");
  harness.receive({challenge(43)});
  CHECK(told_in(harness.requests_after(0)) == "Subscribe 1,2,3,4 43");
}

TEST_CASE("A server that knows no vicinity is a refusal at the welcome, and one notice after it") {
  Harness harness({.transport = Transport::Udp});
  harness.requests_after(0);
  SECTION("at the welcome") {
    harness.session.set_vicinity(Vicinity{.radius = 4});
    CHECK_THROWS_WITH(harness.receive({welcome()}), "the server does not offer a vicinity");
  }
  SECTION("after it") {
    harness.receive({welcome()});
    for (const double x : {1, 2, 3}) {
      harness.session.set_vicinity(Vicinity{.x = x});
      CHECK(harness.requests_after(100).empty());
      harness.receive({welcome()});
    }
    const auto status = harness.inbox.status();
    CHECK((status.subscribed && status.notices == 1));
    CHECK(status.notice == "the server does not offer a vicinity");
  }
}

TEST_CASE("A character that left the vicinity comes back, in the same view or a higher one") {
  const auto view = GENERATE(as<std::uint32_t>{}, 1, 5);
  const bool is_farewell_lost = GENERATE(false, true);
  Harness harness(Transport::Udp);
  harness.receive({welcome_with_vicinity(), description(), frame({.tick = 1})});
  if (!is_farewell_lost) {
    harness.receive({farewell({7}), farewell({7})});
    CHECK_FALSE(harness.inbox.description_at(0));
  }
  harness.receive({description({.view = view}), frame({.tick = 50, .view = view, .time_ns = 900})});
  CHECK(harness.take_ticks() == std::vector<std::uint64_t>{1, 50});
  CHECK(harness.inbox.descriptions().at(0)->view == view);
  CHECK(harness.inbox.pose_at("ada", std::chrono::hours(1)).value().tick == 50);
}

TEST_CASE("The C interface moves a vicinity, and the next connection starts with the latest") {
  TcpMock server;
  const std::string address = to_string(server.address());
  MocapdVicinity vicinity{1, 2, 3, 4};
  const MocapdOptions options{
      .size = sizeof options, .address = address.c_str(), .timeout_ms = 20'000, .vicinity = &vicinity};
  const std::unique_ptr<MocapdSubscriber, void (*)(MocapdSubscriber*)> subscriber(
      mocapd_subscriber_create(&options, nullptr, 0), mocapd_subscriber_free);
  server.accept();
  CHECK(next_told(server) == "Subscribe 1,2,3,4 0");
  server.send({welcome_with_vicinity()});

  CHECK(mocapd_set_vicinity(subscriber.get(), nullptr, nullptr, 0));
  CHECK(next_told(server) == "SetVicinity anywhere 0");
  vicinity = {5, 6, 7, 8};
  CHECK(mocapd_set_vicinity(subscriber.get(), &vicinity, nullptr, 0));
  CHECK(next_told(server) == "SetVicinity 5,6,7,8 0");

  std::array<char, 256> error{};
  vicinity.radius = -1;
  CHECK_FALSE(mocapd_set_vicinity(subscriber.get(), &vicinity, error.data(), error.size()));
  CHECK_THAT(error.data(), mentions("radius"));
  server.hang_up();
  server.accept();
  CHECK(next_told(server) == "Subscribe 5,6,7,8 0");
}

TEST_CASE("A vicinity that could never work is refused at once") {
  const TcpMock server;
  const auto address = server.address();
  constexpr double endless = std::numeric_limits<double>::infinity();
  for (const Vicinity& bad : {Vicinity{.x = endless}, Vicinity{.y = std::nan("")}, Vicinity{.z = -endless},
                              Vicinity{.radius = endless}, Vicinity{.radius = -1}}) {
    CHECK_THROWS_WITH(client::Subscriber({.address = address, .vicinity = bad}), mentions("finite"));
  }
  for (const Transport transport : {Transport::Listen, Transport::Nats}) {
    CHECK_THROWS_WITH(client::Subscriber({.address = address,
                                          .transport = transport,
                                          .nats = {.urls = {to_string(address)}},
                                          .vicinity = Vicinity{}}),
                      mentions("needs TCP or UDP"));
  }
  client::Subscriber listener({.address = address, .transport = Transport::Listen});
  CHECK_THROWS_WITH(listener.set_vicinity(Vicinity{}), mentions("needs TCP or UDP"));
  CHECK_NOTHROW(listener.set_vicinity(std::nullopt));
}

TEST_CASE("mocapctl watch lays its vicinity on the ground of the chosen axes") {
  CHECK_FALSE(ctl::parse({"watch"}).stream.vicinity);
  CHECK(ctl::parse({"watch", "--near", "-3,4.5", "--within", "20"}).stream.vicinity == Vicinity{-3, 0, 4.5, 20});
  CHECK(ctl::parse({"watch", "--within", "0", "--near", "1,2", "--axes", "unreal"}).stream.vicinity ==
        Vicinity{1, 2, 0, 0});
  for (const ctl::Arguments& words :
       std::vector<ctl::Arguments>{{"watch", "--near", "1,2"},
                                   {"watch", "--within", "3"},
                                   {"watch", "--near", "1,2,3", "--within", "3"},
                                   {"watch", "--near", "1,2", "--within", "-3"},
                                   {"watch", "--near", "1,2", "--within", "3", "--listen", "9"},
                                   {"watch", "--near", "1,2", "--within", "3", "--nats", "127.0.0.1:9"}}) {
    CHECK_THROWS_AS(ctl::parse(words), ctl::UsageError);
  }
}

}  // namespace mocapd::test
