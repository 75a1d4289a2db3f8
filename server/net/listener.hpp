#pragma once

#include <functional>
#include <memory>
#include <string>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/udp.hpp>
#include <boost/asio/steady_timer.hpp>

#include "net/address.hpp"
#include "net/asio.hpp"

namespace mocapd {

/// HOST:PORT, with brackets around an IPv6 host.
std::string to_string(const asio::ip::address& host, std::uint16_t port);

/// The error for a port that cannot be opened. `section` is the part of the stage file that names it, by `key`.
std::runtime_error port_error(const std::string& section, const asio::ip::tcp::endpoint& endpoint,
                              const NetError& failure, const char* key = "port");

/// Throws AbsentAddress if the host is not known.
asio::ip::tcp::endpoint resolve(asio::io_context& io, const Address& address, const std::string& section);

/// Other programs on this machine may listen on a shared port too, and each gets what is broadcast to it.
enum class PortSharing { Exclusive, Shared };

/// Throws AbsentAddress if the host is not known or is not this machine, or else the result of port_error.
asio::ip::udp::socket open_udp_port(asio::io_context& io, const Address& address, const std::string& section,
                                    PortSharing sharing, const char* key = "port");

/// Says why, if the socket will take it at once, and closes it.
void turn_away(asio::ip::tcp::socket socket, asio::const_buffer reason);

/// Says that no more will be sent, and reads until the peer closes, since closing with unread input would reset the
/// connection and lose what was sent. `owner` is kept meanwhile.
void drain(asio::ip::tcp::socket& socket, std::shared_ptr<const void> owner);

/// Closes the socket after `delay`, unless the timer is set again or `owner`, which has both, is gone by then.
void close_later(asio::ip::tcp::socket& socket, asio::steady_timer& timer, std::chrono::milliseconds delay,
                 std::weak_ptr<const void> owner);

std::string peer_of(const asio::ip::tcp::socket& socket);

/// Accepts TCP connections for as long as it lives. The network thread owns it.
class Listener {
 public:
  /// Throws the result of port_error.
  Listener(asio::io_context& io, const asio::ip::tcp::endpoint& endpoint, const std::string& section,
           std::function<void(asio::ip::tcp::socket)> on_connection);

  asio::ip::tcp::endpoint endpoint() const { return acceptor_.local_endpoint(); }

 private:
  void accept();

  asio::ip::tcp::acceptor acceptor_;
  asio::steady_timer pause_;
  std::function<void(asio::ip::tcp::socket)> on_connection_;
  bool failing_ = false;
};

}  // namespace mocapd
