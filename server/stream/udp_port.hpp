#pragma once

#include <map>

#include <boost/asio/steady_timer.hpp>

#include "net/asio.hpp"
#include "stream/requests.hpp"
#include "stream/udp_sockets.hpp"
#include "support/secret.hpp"

namespace mocapd {

/// Takes requests on the stream's UDP port. The network thread owns it.
///
/// The source of a datagram can be forged, so nothing is kept for an address, and no more is sent to it than came from
/// it, until it has returned a cookie that only its true owner could have received.
class UdpPort {
 public:
  /// `socket` is bound.
  UdpPort(asio::ip::udp::socket socket, const StreamServices& services);

 private:
  struct Lease {
    SubscriberId id = 0;
    Clock::Time ends{};
  };

  void handle(const UdpSockets::Arrival& arrival);
  void handle_proven(const wire::Message& message, const UdpSockets::Arrival& arrival);
  std::uint64_t cookie_for(const asio::ip::udp::endpoint& sender, std::int64_t periods_ago) const;
  void end_lapsed_leases();

  asio::steady_timer timer_;
  const StreamServices& services_;
  Broadcaster& broadcaster_;
  Signer signer_;
  std::map<asio::ip::udp::endpoint, Lease> leases_;
  UdpSockets sockets_;
};

}  // namespace mocapd
