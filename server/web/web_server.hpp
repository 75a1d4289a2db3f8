#pragma once

#include <list>

#include "control/session.hpp"
#include "stream/stream_server.hpp"

namespace mocapd {

/// What every request to the web port is served by.
struct WebServices {
  WebConfig config;
  ControlServices& control;
  StreamServices stream;
  const StreamServer& stream_server;
  ConnectionLimit connections;
  ConnectionLimit controllers;
  ConnectionLimit downloads;
};

class HttpExchange;

/// The web port. The network thread owns it.
class WebServer {
 public:
  /// Throws std::runtime_error if the port cannot be opened.
  WebServer(asio::io_context& io, const WebConfig& config, ControlServices& control, const StreamServer& stream_server,
            const std::optional<std::string>& stream_token);

  asio::ip::tcp::endpoint endpoint() const { return listener_->endpoint(); }

 private:
  void serve(asio::ip::tcp::socket socket);

  WebServices services_;
  std::list<std::weak_ptr<HttpExchange>> asking_;  ///< Those whose request has not come yet, oldest first.
  std::optional<Listener> listener_;
};

}  // namespace mocapd
