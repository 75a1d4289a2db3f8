#pragma once

#include <functional>
#include <string>

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/steady_timer.hpp>

#include "stage/stage_config.hpp"

namespace mocapd {

/// HOST:PORT, with brackets around an IPv6 host.
std::string to_string(const asio::ip::address& host, std::uint16_t port);

/// The error for a port that cannot be opened. `section` is the part of the stage file that names it.
std::runtime_error port_error(const std::string& section, const asio::ip::tcp::endpoint& endpoint,
                              const asio::error_code& failure);

/// Throws std::runtime_error if the host is not known.
asio::ip::tcp::endpoint resolve(asio::io_context& io, const Address& address, const std::string& section);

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
