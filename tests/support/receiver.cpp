#include "tests/support/receiver.hpp"

#include <array>

#include <netinet/in.h>
#include <unistd.h>

#include "stream/tcp_outlet.hpp"
#include "stream/udp_outlet.hpp"
#include "tests/support/catch.hpp"

namespace mocapd::testing {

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

std::vector<std::uint64_t> ticks_in(const std::vector<Message>& messages) {
  std::vector<std::uint64_t> ticks;
  for (const Message& message : messages) {
    if (const wire::Frame* frame = contents(message).body_as_Frame()) ticks.push_back(frame->tick());
  }
  return ticks;
}

std::unique_ptr<Receiver> connect_subscriber(Broadcaster& broadcaster, const Subscription& subscription,
                                             bool over_udp) {
  std::shared_ptr<Outlet> outlet;
  std::array<int, 2> ends{};
  if (over_udp) {
    ends = {::socket(AF_INET, SOCK_DGRAM, 0), ::socket(AF_INET, SOCK_DGRAM, 0)};
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    REQUIRE(::bind(ends[0], reinterpret_cast<sockaddr*>(&address), size) == 0);
    ::getsockname(ends[0], reinterpret_cast<sockaddr*>(&address), &size);
    outlet = std::make_shared<UdpOutlet>(Transport::Udp, "", UdpPeer(ends[1], &address, size),
                                         std::make_shared<Receiver>(ends[1], true));
  } else {
    // A local stream socket fills up and cuts writes short as TCP does, with no delay that a test would have to wait
    // for.
    REQUIRE(::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0);
    outlet = std::make_shared<TcpOutlet>(Transport::Tcp, "", ends[1], std::make_shared<Receiver>(ends[1], false), 2048);
  }
  const auto subscriptions = broadcaster.subscriptions();
  auto receiver = std::make_unique<Receiver>(ends[0], over_udp);
  receiver->id = subscriptions->add(outlet);
  subscriptions->subscribe(receiver->id, subscription);
  return receiver;
}

}  // namespace mocapd::testing
