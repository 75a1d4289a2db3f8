#pragma once

#include <memory>

#include "control/methods.hpp"
#include "stream/listener.hpp"

namespace mocapd {

/// The control port. The network thread owns it.
class ControlServer {
 public:
  /// Each connection gets its own copy of `session`. Throws std::runtime_error if the port cannot be opened.
  ControlServer(asio::io_context& io, const Address& address, Session session);

  asio::ip::tcp::endpoint endpoint() const { return listener_.endpoint(); }

 private:
  void serve(asio::ip::tcp::socket socket);

  Session session_;
  std::shared_ptr<const void> seats_;  ///< Each connection holds a copy, so its count of users counts them.
  Listener listener_;
};

}  // namespace mocapd
