#pragma once

#include <array>
#include <map>

#include <asio/ip/udp.hpp>
#include <asio/steady_timer.hpp>

#include "stream/requests.hpp"
#include "support/secret.hpp"

namespace mocapd {

/// Takes requests on the stream's UDP socket. The network thread owns it; the tick thread sends on the same socket.
///
/// The source of a datagram can be forged, so nothing is kept for an address, and no more is sent to it than came from
/// it, until it has returned a cookie that only its true owner could have received.
class UdpPort {
 public:
  /// `socket` is bound.
  UdpPort(asio::ip::udp::socket socket, const StreamDesk& desk);

 private:
  struct Lease {
    SubscriberId id = 0;
    Clock::Time ends{};
  };

  void receive();
  void handle(Bytes datagram);
  void handle_proven(const wire::Message& message);
  void send(const std::vector<std::uint8_t>& message);
  std::uint64_t cookie_for_sender(std::int64_t periods_ago) const;
  void end_lapsed_leases();

  asio::ip::udp::socket socket_;
  asio::steady_timer timer_;
  const StreamDesk& desk_;
  Broadcaster& broadcaster_;
  Signer signer_;
  std::map<asio::ip::udp::endpoint, Lease> leases_;

  asio::ip::udp::endpoint sender_;
  alignas(8) std::array<std::uint8_t, kMostClientMessageBytes> datagram_{};
};

}  // namespace mocapd
