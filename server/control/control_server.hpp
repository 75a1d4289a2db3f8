#pragma once

#include "control/session.hpp"
#include "net/connection_limit.hpp"
#include "net/listener.hpp"

namespace mocapd {

/// The control port. The network thread owns it.
class ControlServer {
 public:
  /// Throws std::runtime_error if the port cannot be opened.
  ControlServer(asio::io_context& io, const Address& address, ControlServices& services);

  asio::ip::tcp::endpoint endpoint() const { return listener_.endpoint(); }

 private:
  void serve(asio::ip::tcp::socket socket);

  ControlServices& services_;
  ConnectionLimit connections_;
  Listener listener_;
};

}  // namespace mocapd
