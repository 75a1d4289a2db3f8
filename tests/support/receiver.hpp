#pragma once

#include <memory>
#include <vector>

#include "stream/broadcaster.hpp"

namespace mocapd::testing {

using Message = std::vector<std::uint8_t>;

/// The far end of a connection on loopback.
class Receiver {
 public:
  Receiver(int socket, bool is_udp) : socket_(socket), is_udp_(is_udp) {}
  ~Receiver();

  Receiver(const Receiver&) = delete;
  Receiver& operator=(const Receiver&) = delete;

  /// The whole messages that have arrived, each one verified.
  std::vector<Message> read();

  SubscriberId id = 0;  ///< Of the subscriber at its near end.

 private:
  int socket_;
  bool is_udp_;
  Message unread_;
};

const wire::Message& contents(const Message& message);

std::vector<std::uint64_t> ticks_in(const std::vector<Message>& messages);

/// Adds a subscriber on a real socket, and gives the far end of that.
std::unique_ptr<Receiver> connect_subscriber(Broadcaster& broadcaster, const Subscription& subscription,
                                             bool over_udp = false);

}  // namespace mocapd::testing
