#pragma once

#include <optional>

#include "stream/broadcaster.hpp"
#include "stream/listener.hpp"
#include "stream/udp_port.hpp"

namespace mocapd {

/// The stream port: TCP and UDP on one number. The network thread owns it.
class StreamServer {
 public:
  /// Opens the port and starts the broadcaster's tick. Throws std::runtime_error if the port cannot be opened.
  StreamServer(asio::io_context& io, const Address& address, Broadcaster& broadcaster);

  /// Stops the tick, which sends on this server's socket.
  ~StreamServer() { broadcaster_.stop(); }

  StreamServer(const StreamServer&) = delete;
  StreamServer& operator=(const StreamServer&) = delete;

  asio::ip::tcp::endpoint endpoint() const { return listener_->endpoint(); }

 private:
  void open(asio::io_context& io, const asio::ip::tcp::endpoint& wanted);
  void settle_soon();

  Broadcaster& broadcaster_;
  asio::steady_timer settle_timer_;
  bool settling_ = false;
  std::optional<Listener> listener_;
  std::optional<UdpPort> udp_;
};

}  // namespace mocapd
