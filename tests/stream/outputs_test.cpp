#include "outputs/outputs.hpp"

#include <netinet/in.h>

#include "outputs/nats/nats_receipts.hpp"
#include "support/descriptor.hpp"
#include "tests/stream/allocation_counter.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/stepped_show.hpp"

namespace mocapd::testing {
namespace {

using namespace std::chrono_literals;

/// A UDP port on loopback that nobody reads.
struct UnreadPort {
  UnreadPort() {
    sockaddr_in own{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof own;
    REQUIRE(::bind(socket.number(), reinterpret_cast<sockaddr*>(&own), size) == 0);
    REQUIRE(::getsockname(socket.number(), reinterpret_cast<sockaddr*>(&own), &size) == 0);
    address.port = ntohs(own.sin_port);
  }

  Descriptor socket{::socket(AF_INET, SOCK_DGRAM, 0)};
  Address address;
};

TEST_CASE("the tick thread allocates nothing for the VMC, OSC and NatNet outputs") {
  const UnreadPort port;
  SteppedShow show({60, 3});
  Broadcaster& broadcaster = show.show().broadcaster;
  Outputs outputs(broadcaster, {});
  // Its group needs no client, and with no TTL its frames stay on this machine.
  const NatNetOutputConfig natnet{.address = {}, .data_port = 0, .is_multicast = true, .ttl = 0};
  outputs.prepare({VmcOutputConfig{port.address, "1"}, OscOutputConfig{port.address}, natnet});
  outputs.commit();
  broadcaster.route_changes();

  const std::size_t before = allocations_so_far();
  for (int n = 0; n < 100; ++n) show.tick();
  CHECK(allocations_so_far() == before);
  const auto sent = [&](Transport transport) -> std::uint64_t {
    return show.stats().traffic.at(static_cast<std::size_t>(transport)).frames;
  };
  CHECK(sent(Transport::Vmc) == 100);
  CHECK(sent(Transport::Osc) == 300);
  CHECK(sent(Transport::NatNet) > 0);
}

constexpr NatsReceipts::Time kPublished(1000h);

TEST_CASE("a frame counts as published after three pongs, and a description never does") {
  NatsReceipts receipts;
  CHECK(receipts.begin_publishing("a", 700, false, kPublished));
  CHECK(receipts.begin_publishing("a", 100, true, kPublished));
  for (int pong = 0; pong < 2; ++pong) receipts.note_pong(kPublished);
  CHECK(receipts.take_counts().frames == 0);
  for (int pong = 0; pong < 3; ++pong) receipts.note_pong(kPublished);
  const NatsReceipts::Counts counts = receipts.take_counts();
  CHECK(std::tuple(counts.frames, counts.bytes, counts.dropped_frames) == std::tuple(1, 100, 0));
}

TEST_CASE("a refusal drops its subject's frames, and rests that subject for a second") {
  NatsReceipts receipts;
  for (const char* subject : {"a", "a", "ab"}) receipts.begin_publishing(subject, 100, true, kPublished);
  receipts.note_pong(kPublished);
  for (int refusal = 0; refusal < 2; ++refusal) receipts.note_refusal("a", true, kPublished);
  for (int pong = 0; pong < 4; ++pong) receipts.note_pong(kPublished);
  CHECK_FALSE(receipts.begin_publishing("a", 100, true, kPublished + 999ms));
  const NatsReceipts::Counts counts = receipts.take_counts();
  CHECK(std::tuple(counts.frames, counts.dropped_frames, counts.refused_messages) == std::tuple(1, 3, 3));
  CHECK(receipts.begin_publishing("a", 100, true, kPublished + 1s));
}

TEST_CASE("frames that are in doubt when the broker is lost count as dropped") {
  NatsReceipts receipts;
  receipts.begin_publishing("a", 100, true, kPublished);
  receipts.note_loss();
  for (int pong = 0; pong < 4; ++pong) receipts.note_pong(kPublished);
  const NatsReceipts::Counts counts = receipts.take_counts();
  CHECK(std::tuple(counts.frames, counts.dropped_frames, counts.refused_messages) == std::tuple(0, 1, 0));
}

}  // namespace
}  // namespace mocapd::testing
