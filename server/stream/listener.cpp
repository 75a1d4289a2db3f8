#include "stream/listener.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "support/log.hpp"
#include "support/text.hpp"

namespace mocapd {

using asio::ip::tcp;

std::string to_string(const asio::ip::address& host, std::uint16_t port) {
  return host.is_v6() ? fmt::format("[{}]:{}", host.to_string(), port) : fmt::format("{}:{}", host.to_string(), port);
}

std::runtime_error port_error(const std::string& section, const tcp::endpoint& endpoint,
                              const asio::error_code& failure) {
  const std::string address = to_string(endpoint.address(), endpoint.port());
  if (failure != asio::error::address_in_use) {
    return std::runtime_error(
        fmt::format("the {} port cannot be opened on {}: {}", section, address, failure.message()));
  }
  return std::runtime_error(fmt::format(
      "the {0} port {1} is already in use; stop the program that has it, or choose another with {0}.port or --{0}",
      section, address));
}

tcp::endpoint resolve(asio::io_context& io, const Address& address, const std::string& section) {
  asio::error_code failure;
  const asio::ip::address numeric = asio::ip::make_address(address.host, failure);
  if (!failure) return {numeric, address.port};
  const auto found = tcp::resolver(io).resolve(address.host, "0", tcp::resolver::numeric_service, failure);
  if (failure) {
    throw std::runtime_error(
        fmt::format("{}.host: {} is not a known host: {}", section, in_quotes(address.host), failure.message()));
  }
  // Clients default to 127.0.0.1, so a name that has both kinds of address gets the IPv4 one.
  const auto v4 =
      std::find_if(found.begin(), found.end(), [](const auto& entry) { return entry.endpoint().address().is_v4(); });
  return {(v4 != found.end() ? v4 : found.begin())->endpoint().address(), address.port};
}

Listener::Listener(asio::io_context& io, const tcp::endpoint& endpoint, const std::string& section,
                   std::function<void(tcp::socket)> on_connection)
    : acceptor_(io), pause_(io), on_connection_(std::move(on_connection)) {
  try {
    acceptor_ = tcp::acceptor(io, endpoint, true);
  } catch (const asio::system_error& error) {
    throw port_error(section, endpoint, error.code());
  }
  accept();
}

void Listener::accept() {
  acceptor_.async_accept([this](const asio::error_code& failure, tcp::socket socket) {
    if (failure == asio::error::operation_aborted) return;
    if (!failure) {
      failing_ = false;
      asio::error_code ignored;
      socket.set_option(tcp::no_delay(true), ignored);
      socket.set_option(asio::socket_base::keep_alive(true), ignored);
      on_connection_(std::move(socket));
      return accept();
    }
    // Out of descriptors, most likely. Trying again at once would spin.
    if (!std::exchange(failing_, true)) log::warning("connections cannot be accepted for now: {}", failure.message());
    pause_.expires_after(std::chrono::milliseconds(100));
    pause_.async_wait([this](const asio::error_code& cancelled) {
      if (!cancelled) accept();
    });
  });
}

}  // namespace mocapd
