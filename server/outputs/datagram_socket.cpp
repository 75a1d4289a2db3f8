#include "outputs/datagram_socket.hpp"

#include <boost/asio/ip/udp.hpp>
#include <fmt/format.h>
#include <ifaddrs.h>
#include <net/if.h>

#include "net/asio.hpp"
#include "net/listener.hpp"
#include "support/descriptor.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr int kOutputBufferBytes = 4 << 20;

template <class Value>
void set_option(const Descriptor& socket, int level, int option, const Value& value) {
  if (::setsockopt(socket.number(), level, option, &value, sizeof value) == 0) return;
  throw std::system_error(errno, std::generic_category(), "an output's socket cannot be set up");
}

/// By its name, or by one of its addresses.
unsigned interface_index(const std::string& wanted) {
  ifaddrs* first = nullptr;
  if (::getifaddrs(&first) != 0) throw std::system_error(errno, std::generic_category(), "interfaces cannot be listed");
  const std::unique_ptr<ifaddrs, decltype(&::freeifaddrs)> owner(first, ::freeifaddrs);
  NetError failure;
  const asio::ip::address address = asio::ip::make_address(wanted, failure);
  std::set<std::string> names;
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    names.insert(entry->ifa_name);
    asio::ip::udp::endpoint own;
    const int family = entry->ifa_addr ? entry->ifa_addr->sa_family : AF_UNSPEC;
    if (family == AF_INET || family == AF_INET6) {
      std::memcpy(own.data(), entry->ifa_addr, family == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6));
    }
    if (entry->ifa_name == wanted || (!failure && !address.is_unspecified() && own.address() == address)) {
      return ::if_nametoindex(entry->ifa_name);
    }
  }
  throw InputError(Fault::InvalidValue,
                   fmt::format("this machine has no interface {}; {}", in_quotes(wanted),
                               suggestion(wanted, std::vector(names.begin(), names.end()))),
                   "interface");
}

void set_up_multicast(const Descriptor& socket, const UdpOutputConfig& config, bool is_v6) {
  const unsigned index = config.interface.empty() ? 0 : interface_index(config.interface);
  if (is_v6) {
    set_option(socket, IPPROTO_IPV6, IPV6_MULTICAST_HOPS, config.ttl);
    set_option(socket, IPPROTO_IPV6, IPV6_MULTICAST_IF, index);
  } else {
    set_option(socket, IPPROTO_IP, IP_MULTICAST_TTL, config.ttl);
    set_option(socket, IPPROTO_IP, IP_MULTICAST_IF, ip_mreqn{.imr_ifindex = static_cast<int>(index)});
  }
}

}  // namespace

std::shared_ptr<UdpOutlet> open_udp_outlet(Transport transport, const UdpOutputConfig& config, Tick describe_every) {
  asio::io_context io;
  const asio::ip::tcp::endpoint target = resolve(io, config.address, "");
  if (config.is_multicast && !target.address().is_multicast()) {
    throw InputError(Fault::InvalidValue,
                     in_quotes(config.address.host) + " is not a multicast group, such as 239.255.77.1", "host");
  }
  const auto socket = std::make_shared<Descriptor>(::socket(target.protocol().family(), SOCK_DGRAM | SOCK_CLOEXEC, 0));
  set_option(*socket, SOL_SOCKET, SO_SNDBUF, kOutputBufferBytes);
  set_option(*socket, SOL_SOCKET, SO_BROADCAST, 1);
  if (config.is_multicast) set_up_multicast(*socket, config, target.address().is_v6());
  return std::make_shared<UdpOutlet>(transport, to_string(target.address(), target.port()),
                                     UdpPeer(socket->number(), target.data(), target.size()), socket, describe_every);
}

}  // namespace mocapd
