#include "net/listener.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "net/absent_address.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace mocapd {

using asio::ip::tcp;

namespace {

/// No delay, and a peer that has vanished from an idle connection is noticed within a minute.
void tune(tcp::socket& socket) {
  NetError ignored;
  socket.set_option(tcp::no_delay(true), ignored);
  socket.set_option(asio::socket_base::keep_alive(true), ignored);
  for (const auto& [option, value] : {std::pair{TCP_KEEPIDLE, 20}, {TCP_KEEPINTVL, 5}, {TCP_KEEPCNT, 6}}) {
    ::setsockopt(socket.native_handle(), IPPROTO_TCP, option, &value, sizeof value);
  }
}

}  // namespace

asio::ip::udp::socket open_udp_port(asio::io_context& io, const Address& address, const std::string& section,
                                    PortSharing sharing, const char* key) {
  const asio::ip::tcp::endpoint wanted = resolve(io, address, section);
  const asio::ip::udp::endpoint endpoint(wanted.address(), wanted.port());
  try {
    asio::ip::udp::socket socket(io, endpoint.protocol());
    socket.set_option(asio::socket_base::reuse_address(sharing == PortSharing::Shared && address.port != 0));
    socket.bind(endpoint);
    return socket;
  } catch (const NetException& error) {
    if (error.code() == boost::system::errc::address_not_available) {
      throw AbsentAddress(port_error(section, wanted, error.code()).what(), "");
    }
    throw port_error(section, wanted, error.code(), key);
  }
}

void turn_away(tcp::socket socket, asio::const_buffer reason) {
  NetError ignored;
  socket.non_blocking(true, ignored);
  socket.write_some(reason, ignored);
}

void drain(tcp::socket& socket, std::shared_ptr<const void> owner) {
  static std::array<char, 4096> discarded;
  NetError ignored;
  socket.shutdown(tcp::socket::shutdown_send, ignored);
  socket.async_read_some(asio::buffer(discarded),
                         [&socket, owner = std::move(owner)](const NetError& failure, std::size_t) {
                           if (!failure) drain(socket, owner);
                         });
}

void close_later(tcp::socket& socket, asio::steady_timer& timer, std::chrono::milliseconds delay,
                 std::weak_ptr<const void> owner) {
  timer.expires_after(delay);
  timer.async_wait([&socket, owner = std::move(owner)](const NetError& cancelled) {
    if (NetError ignored; !cancelled && !owner.expired()) socket.close(ignored);
  });
}

std::string peer_of(const tcp::socket& socket) {
  NetError ignored;
  const tcp::endpoint peer = socket.remote_endpoint(ignored);
  return to_string(peer.address(), peer.port());
}

std::string to_string(const asio::ip::address& host, std::uint16_t port) {
  return host.is_v6() ? fmt::format("[{}]:{}", host.to_string(), port) : fmt::format("{}:{}", host.to_string(), port);
}

std::runtime_error port_error(const std::string& section, const tcp::endpoint& endpoint, const NetError& failure,
                              const char* key) {
  const std::string address = to_string(endpoint.address(), endpoint.port());
  if (failure != asio::error::address_in_use) {
    return std::runtime_error(
        fmt::format("the {} port cannot be opened on {}: {}", section, address, failure.message()));
  }
  const bool has_option = section == "stream" || section == "control" || section == "web";
  return std::runtime_error(
      fmt::format("the {0} port {1} is already in use; stop the program that has it, or choose another with {0}.{2}{3}",
                  section, address, key, has_option ? " or --" + section : ""));
}

tcp::endpoint resolve(asio::io_context& io, const Address& address, const std::string& section) {
  NetError failure;
  const asio::ip::address numeric = asio::ip::make_address(address.host, failure);
  if (!failure) return {numeric, address.port};
  const auto found = tcp::resolver(io).resolve(address.host, "0", tcp::resolver::numeric_service, failure);
  if (failure) {
    throw AbsentAddress(fmt::format("{} is not a known host: {}", in_quotes(address.host), failure.message()),
                        join_path(section, "host"));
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
  } catch (const NetException& error) {
    throw port_error(section, endpoint, error.code());
  }
  accept();
}

void Listener::accept() {
  acceptor_.async_accept([this](const NetError& failure, tcp::socket socket) {
    if (failure == asio::error::operation_aborted) return;
    if (!failure) {
      failing_ = false;
      tune(socket);
      on_connection_(std::move(socket));
      return accept();
    }
    // Out of descriptors, most likely. Trying again at once would spin.
    if (!std::exchange(failing_, true)) log::warning("connections cannot be accepted for now: {}", failure.message());
    pause_.expires_after(std::chrono::milliseconds(100));
    pause_.async_wait([this](const NetError& cancelled) {
      if (!cancelled) accept();
    });
  });
}

}  // namespace mocapd
