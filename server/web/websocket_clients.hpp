#pragma once

// The two protocols, each on a socket that has just become a WebSocket. `early` is what it sent behind its request.

#include "control/session.hpp"
#include "net/listener.hpp"
#include "stream/requests.hpp"

namespace mocapd {

void serve_websocket_subscriber(asio::ip::tcp::socket socket, std::shared_ptr<const void> slot,
                                const StreamServices& services, std::string_view early);
void serve_websocket_controller(asio::ip::tcp::socket socket, std::shared_ptr<const void> slot,
                                ControlServices& services, std::string_view early);

}  // namespace mocapd
