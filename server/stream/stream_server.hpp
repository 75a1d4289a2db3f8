#pragma once

#include <optional>

#include "net/address.hpp"
#include "net/connection_limit.hpp"
#include "net/listener.hpp"
#include "stream/udp_port.hpp"

namespace mocapd {

/// The stream port: TCP and UDP on one number. The network thread owns it.
/// The tick sends on its socket, and so must stop first.
class StreamServer {
 public:
  /// Throws std::runtime_error if the port cannot be opened.
  StreamServer(asio::io_context& io, const Address& address, StreamServices services);

  asio::ip::tcp::endpoint endpoint() const { return listener_->endpoint(); }

  /// A slot for one more subscriber's connection, here or on another port. Null if there is no room.
  ConnectionSlot take_slot();

 private:
  void serve(asio::ip::tcp::socket socket);

  StreamServices services_;
  ConnectionLimit connections_;
  std::optional<Listener> listener_;
  std::optional<UdpPort> udp_;
};

}  // namespace mocapd
