#pragma once

#include "control/session.hpp"
#include "net/connection_limit.hpp"
#include "net/listener.hpp"
#include "stream/requests.hpp"
#include "web/http.hpp"

namespace mocapd {

/// A connection whose request for a WebSocket has been granted, but not answered yet.
struct Upgrade {
  asio::ip::tcp::socket socket;
  ConnectionSlot slot;
  HttpRequest request;
  std::string early;  ///< What it sent behind the request.
};

// Each serves one of the two protocols until the connection ends.
void serve_websocket_subscriber(Upgrade upgrade, const StreamServices& services);
void serve_websocket_controller(Upgrade upgrade, ControlServices& services, ConnectionLimit& limit);

}  // namespace mocapd
