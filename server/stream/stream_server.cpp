#include "stream/stream_server.hpp"

#include <utility>

#include "stream/tcp_subscriber.hpp"

namespace mocapd {
namespace {

/// A free TCP port may be taken for UDP, so port 0 is tried this many times.
constexpr int kTriesForAFreePort = 20;

/// Changes to the audience are gathered for this long, so that a crowd that arrives at once is routed once.
constexpr std::chrono::milliseconds kGathering(2);

}  // namespace

StreamServer::StreamServer(asio::io_context& io, const Address& address, Broadcaster& broadcaster)
    : broadcaster_(broadcaster), settle_timer_(io) {
  open(io, resolve(io, address, "stream"));
  broadcaster_.start(udp_->native_handle());
}

void StreamServer::open(asio::io_context& io, const asio::ip::tcp::endpoint& wanted) {
  const auto on_change = [this] {
    if (broadcaster_.audience().has_changed()) settle_soon();
  };
  for (int tries = 1;; ++tries) {
    listener_.emplace(io, wanted, "stream", [this, on_change](asio::ip::tcp::socket socket) {
      serve_tcp_subscriber(std::move(socket), broadcaster_, on_change);
    });
    try {
      udp_.emplace(asio::ip::udp::socket(io, {wanted.address(), endpoint().port()}), broadcaster_, on_change);
      return;
    } catch (const asio::system_error& error) {
      if (wanted.port() != 0 || tries == kTriesForAFreePort) throw port_error("stream", endpoint(), error.code());
    }
  }
}

void StreamServer::settle_soon() {
  if (std::exchange(settling_, true)) return;
  settle_timer_.expires_after(kGathering);
  settle_timer_.async_wait([this](const asio::error_code& cancelled) {
    if (cancelled) return;
    settling_ = false;
    if (!broadcaster_.settle()) settle_soon();
  });
}

}  // namespace mocapd
