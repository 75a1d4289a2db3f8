#pragma once

#include <functional>

#include <asio/ip/tcp.hpp>

#include "stream/broadcaster.hpp"

namespace mocapd {

/// Serves one connection to the stream port until it ends. `on_change` is called after each change to the audience.
void serve_tcp_subscriber(asio::ip::tcp::socket socket, Broadcaster& broadcaster, std::function<void()> on_change);

}  // namespace mocapd
