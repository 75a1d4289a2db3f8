#include "mocapd/client/address.hpp"

#include <charconv>
#include <stdexcept>

namespace mocapd::client {
namespace {

[[noreturn]] void reject(std::string_view address, const std::string& reason) {
  throw std::invalid_argument("'" + std::string(address) + "' is not an address: " + reason);
}

std::uint16_t parse_port(std::string_view digits, std::string_view address) {
  std::uint16_t port = 0;
  const char* const last = digits.data() + digits.size();
  const auto [end, error] = std::from_chars(digits.data(), last, port);
  if (error != std::errc{} || end != last || port == 0) reject(address, "a port is a number from 1 to 65535");
  return port;
}

/// How much of `text` is the host, with any brackets.
std::size_t host_length(std::string_view text) {
  if (text.starts_with('[')) {
    const auto bracket = text.find(']');
    if (bracket == std::string_view::npos || bracket == 1) reject(text, "expected [IPV6]:PORT");
    return bracket + 1;
  }
  const auto colon = text.find(':');
  const bool is_bare_ipv6 = colon != text.rfind(':');
  return colon == std::string_view::npos || is_bare_ipv6 ? text.size() : colon;
}

}  // namespace

Address parse_address(std::string_view text, std::uint16_t default_port) {
  if (text.empty() || text.find_first_of("/ \t\r\n") != std::string_view::npos) reject(text, "expected HOST:PORT");
  if (text.find_first_not_of("0123456789") == std::string_view::npos) return {.port = parse_port(text, text)};

  std::string_view host = text.substr(0, host_length(text));
  const std::string_view rest = text.substr(host.size());
  if (host.starts_with('[')) host = host.substr(1, host.size() - 2);
  if (!rest.empty() && !rest.starts_with(':')) reject(text, "expected [IPV6]:PORT");

  Address address{.port = rest.empty() ? default_port : parse_port(rest.substr(1), text)};
  if (!host.empty()) address.host = host;
  return address;
}

std::string to_string(const Address& address) {
  const bool is_ipv6 = address.host.find(':') != std::string::npos;
  return (is_ipv6 ? "[" + address.host + "]" : address.host) + ":" + std::to_string(address.port);
}

}  // namespace mocapd::client
