#include "stream/stream_server.hpp"

#include <utility>

#include <sys/resource.h>

#include "stream/tcp_subscriber.hpp"

namespace mocapd {
namespace {

/// A free TCP port may be taken for UDP, so port 0 is tried this many times.
constexpr int kTriesForAFreePort = 20;

/// Subscribers never get the last descriptors, which the control port and the saved state need.
std::size_t most_connections() {
  constexpr rlim_t kKeptBack = 640;
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  return std::min<std::size_t>(limit.rlim_cur - std::min(limit.rlim_cur / 2, kKeptBack),
                               Subscriptions::kMostSubscribers);
}

}  // namespace

StreamServer::StreamServer(asio::io_context& io, const Address& address, StreamServices services)
    : services_(std::move(services)), connections_(most_connections()) {
  const asio::ip::tcp::endpoint wanted = resolve(io, address, "stream");
  for (int tries = 1; !udp_; ++tries) {
    listener_.emplace(io, wanted, "stream", [this](asio::ip::tcp::socket socket) { serve(std::move(socket)); });
    try {
      udp_.emplace(asio::ip::udp::socket(io, {wanted.address(), endpoint().port()}), services_);
    } catch (const NetException& error) {
      if (wanted.port() != 0 || tries == kTriesForAFreePort) throw port_error("stream", endpoint(), error.code());
    }
  }
}

ConnectionSlot StreamServer::take_slot() {
  return services_.broadcaster.subscriptions()->is_full() ? nullptr : connections_.take();
}

void StreamServer::serve(asio::ip::tcp::socket socket) {
  if (ConnectionSlot slot = take_slot()) return serve_tcp_subscriber(std::move(socket), std::move(slot), services_);
  turn_away(std::move(socket), asio::buffer(encode_limit_reached(services_.broadcaster, connections_.limit())));
}

}  // namespace mocapd
