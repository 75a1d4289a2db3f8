#include "net/sending_socket.hpp"

#include <set>

#include <boost/asio/ip/udp.hpp>
#include <fmt/format.h>
#include <ifaddrs.h>
#include <net/if.h>

#include "net/absent_address.hpp"
#include "net/asio.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr int kOutputBufferBytes = 4 << 20;

template <class Value>
void set_option(int socket, int level, int option, const Value& value) {
  if (::setsockopt(socket, level, option, &value, sizeof value) == 0) return;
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
  throw AbsentAddress(fmt::format("this machine has no interface {}; {}", in_quotes(wanted),
                                  suggestion(wanted, std::vector(names.begin(), names.end()))),
                      "interface");
}

}  // namespace

void set_up_sending(int socket) {
  set_option(socket, SOL_SOCKET, SO_SNDBUF, kOutputBufferBytes);
  set_option(socket, SOL_SOCKET, SO_BROADCAST, 1);
}

void set_up_multicast(int socket, bool is_v6, const std::string& interface, int ttl) {
  const unsigned index = interface.empty() ? 0 : interface_index(interface);
  if (is_v6) {
    set_option(socket, IPPROTO_IPV6, IPV6_MULTICAST_HOPS, ttl);
    set_option(socket, IPPROTO_IPV6, IPV6_MULTICAST_IF, index);
  } else {
    set_option(socket, IPPROTO_IP, IP_MULTICAST_TTL, ttl);
    set_option(socket, IPPROTO_IP, IP_MULTICAST_IF, ip_mreqn{.imr_ifindex = static_cast<int>(index)});
  }
}

}  // namespace mocapd
