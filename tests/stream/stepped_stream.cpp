#include "tests/stream/stepped_stream.hpp"

#include <array>

#include <netinet/in.h>
#include <unistd.h>

#include "stream/tcp_outlet.hpp"
#include "stream/udp_outlet.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/clips.hpp"

namespace mocapd::testing {
namespace {

Cast looping_cast(TickRate rate, std::size_t characters) {
  const auto rig = real_capture("01_01");
  const auto timeline = compile(
      rig,
      {.items = {{.in = 1, .out = 2.2}, {.in = 8, .out = 9.2}, {.in = 4, .out = 5, .blend = {Blend::Kind::Crossfade}}},
       .loop = true});
  Cast cast;
  for (CharacterId id = 1; id <= characters; ++id) {
    Character character{id, std::to_string(id)};
    character.take_rig("01_01", rig);
    character.take_playback({timeline, {}, rate, 0, false});
    cast.push_back(std::make_shared<Character>(character));
  }
  return cast;
}

}  // namespace

const wire::Message& contents(const Message& message) { return *wire::GetSizePrefixedMessage(message.data()); }

Receiver::~Receiver() { ::close(socket_); }

std::vector<Message> Receiver::read() {
  std::vector<Message> messages;
  std::array<std::uint8_t, 65536> chunk{};
  for (ssize_t size = 0; (size = ::recv(socket_, chunk.data(), chunk.size(), MSG_DONTWAIT)) > 0;) {
    unread_.insert(unread_.end(), chunk.begin(), chunk.begin() + size);
    while (unread_.size() >= 4 && unread_.size() >= 4 + flatbuffers::GetPrefixedSize(unread_.data())) {
      const auto end = unread_.begin() + 4 + flatbuffers::GetPrefixedSize(unread_.data());
      const Message& message = messages.emplace_back(unread_.begin(), end);
      unread_.erase(unread_.begin(), end);
      flatbuffers::Verifier verifier(message.data(), message.size());
      REQUIRE(wire::VerifySizePrefixedMessageBuffer(verifier));
    }
    if (is_udp_) REQUIRE(unread_.empty());
  }
  return messages;
}

SteppedStream::SteppedStream(double hertz, std::size_t characters)
    : rate_(hertz),
      cast_(looping_cast(rate_, characters)),
      subscriptions_({rate_, 42, 1200}),
      exchange_(route()),
      udp_socket_(::socket(AF_INET, SOCK_DGRAM, 0)),
      loop_(rate_, clock, exchange_, stats) {
  stats.last_sent = -1;
}

SteppedStream::~SteppedStream() { ::close(udp_socket_); }

Receiver& SteppedStream::subscribe(bool over_udp, Format format) {
  SubscriberId id = 0;
  std::array<int, 2> ends{};
  if (over_udp) {
    ends[0] = ::socket(AF_INET, SOCK_DGRAM, 0);
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    REQUIRE(::bind(ends[0], reinterpret_cast<sockaddr*>(&address), size) == 0);
    ::getsockname(ends[0], reinterpret_cast<sockaddr*>(&address), &size);
    id = subscriptions_.admit(
        std::make_shared<UdpOutlet>(Transport::Udp, "", UdpPeer(udp_socket_, &address, size), nullptr));
  } else {
    // A local stream socket fills up and cuts writes short as TCP does, with no delay that a test would have to wait
    // for.
    REQUIRE(::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0);
    id = subscriptions_.admit(
        std::make_shared<TcpOutlet>(Transport::Tcp, "", ends[1], std::make_shared<Receiver>(ends[1], false), 2048));
  }
  subscriptions_.subscribe(id, Subscription{.options = {format}});
  publish();
  return *receivers_.emplace_back(std::make_unique<Receiver>(ends[0], over_udp));
}

Tick SteppedStream::change(const std::function<Playback(const Playback&, Tick)>& edit) {
  auto changed = std::make_shared<Character>(*cast_[0]);
  changed->take_playback(edit(*changed->playback, exchange_.open_tick()));
  cast_[0] = changed;
  publish();
  return exchange_.open_tick();
}

Broadcast SteppedStream::route() {
  return subscriptions_.route(
      std::make_shared<TickPlan>(plan_ticks(std::array{Scene{0, std::make_shared<Cast>(cast_)}})));
}

void SteppedStream::publish() { REQUIRE(exchange_.try_publish(route(), exchange_.open_tick())); }

void SteppedStream::tick() {
  for (const Tick before = stats.last_sent; stats.last_sent == before;) loop_.step();
}

}  // namespace mocapd::testing
