#pragma once

#include "control/session.hpp"
#include "net/connection_limit.hpp"
#include "stream/stream_server.hpp"

namespace mocapd {

/// What every request to the web port is served by.
struct WebServices {
  WebConfig config;
  ControlServices& control;
  StreamServices stream;
  StreamServer& stream_server;
  ConnectionLimit connections;
  ConnectionLimit controllers;
  ConnectionLimit downloads;
};

/// Reads one request, and answers it or makes a WebSocket of it. The slot is one of `services.connections`.
void serve_http(asio::ip::tcp::socket socket, ConnectionSlot slot, WebServices& services);

}  // namespace mocapd
