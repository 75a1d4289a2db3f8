#pragma once

#include <array>
#include <functional>
#include <map>

#include <boost/asio/ip/udp.hpp>

#include "net/asio.hpp"
#include "wire/wire.hpp"

namespace mocapd {

/// The sockets of one UDP port. If it listens on all of the host's addresses, each that is written to gets a socket of
/// its own. Replies so come from the address that was asked, and a slow link cannot fill the buffer of a quick one.
/// The network thread owns it. The tick thread sends on its sockets, which stay open for as long as it lives.
class UdpSockets {
 public:
  using Socket = asio::ip::udp::socket;

  struct Arrival {
    Bytes datagram;
    asio::ip::udp::endpoint sender;
    Socket& socket;  ///< To answer on.
  };

  /// Any more addresses share the first socket.
  static constexpr std::size_t kMostAddresses = 64;

  /// `socket` is bound.
  UdpSockets(Socket socket, std::function<void(const Arrival&)> on_arrival);

 private:
  void open(Socket& socket);
  void await_datagram(Socket& socket);
  void receive(Socket& socket);
  Socket& socket_for(const asio::ip::address& local);

  Socket first_;
  std::map<asio::ip::address, Socket> by_address_;
  std::function<void(const Arrival&)> on_arrival_;
  alignas(8) std::array<std::uint8_t, kMostClientMessageBytes> datagram_{};
};

}  // namespace mocapd
