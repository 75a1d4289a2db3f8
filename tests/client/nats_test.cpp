#include "mocapd/client.h"
#include "mock_servers.hpp"
#include "tests/support/catch.hpp"

namespace mocapd::test {

TEST_CASE("The C interface logs in to a broker, subscribes, and asks for the description that it lacks") {
  TcpMock broker;
  const std::string url = "nats://" + to_string(broker.address());
  const char* const urls = url.c_str();
  const char* const name = "a.b";
  const MocapdOptions options{.size = sizeof options,
                              .transport = MOCAPD_TRANSPORT_NATS,
                              .timeout_ms = 20'000,
                              .characters = &name,
                              .character_count = 1,
                              .nats_urls = &urls,
                              .nats_url_count = 1,
                              .nats_subject = "hall",
                              .nats_user = "ada",
                              .nats_password = "sesame"};
  const std::unique_ptr<MocapdSubscriber, void (*)(MocapdSubscriber*)> subscriber(
      mocapd_subscriber_create(&options, nullptr, 0), mocapd_subscriber_free);
  REQUIRE(subscriber);

  broker.accept();
  broker.send_line("INFO {\"max_payload\": 1048576}\r");
  CHECK_THAT(broker.read_line(), mentions(R"("user":"ada")") && mentions(R"("pass":"sesame")"));
  CHECK(broker.read_line() == "PING\r");
  broker.send_line("PONG\r");
  CHECK_THAT(broker.read_line(), mentions("SUB _INBOX."));
  CHECK(broker.read_line() == "SUB hall.a%2Eb.segments  2\r");

  const Bytes message = frame({.tick = 120});
  broker.send_line("MSG hall.a%2Eb.segments 2 " + std::to_string(message.size()) + '\r');
  broker.send({message, {'\r', '\n'}});
  CHECK_THAT(broker.read_line(), mentions("PUB hall.a%2Eb.segments.describe _INBOX."));
}

}  // namespace mocapd::test
