#pragma once

#include "web/http_exchange.hpp"
namespace mocapd {

/// The web port. The network thread owns it.
class WebServer {
 public:
  /// Throws std::runtime_error if the port cannot be opened.
  WebServer(asio::io_context& io, const WebConfig& config, ControlServices& control, StreamServer& stream_server,
            const std::optional<std::string>& stream_token);

  asio::ip::tcp::endpoint endpoint() const { return listener_->endpoint(); }

 private:
  void serve(asio::ip::tcp::socket socket);

  WebServices services_;

  std::optional<Listener> listener_;
};

}  // namespace mocapd
