#pragma once

#include <array>
#include <string>
#include <vector>

#include <boost/asio/ip/address.hpp>

#include "net/address.hpp"
#include "net/asio.hpp"

namespace mocapd {

/// The senders that a UDP port obeys.
class AllowList {
 public:
  /// Only a port on loopback may have no entries. `section` is the part of the stage file that names the port.
  /// Throws InputError, with its path, for an entry that is no address or network, or for a missing list.
  AllowList(const Address& listening, std::vector<std::string> entries, const std::string& section);

  bool has(const asio::ip::address& sender) const;

 private:
  struct Network {
    std::array<unsigned char, 16> bytes{};  ///< As IPv6.
    std::size_t bits = 0;
  };

  std::vector<Network> networks_;
};

}  // namespace mocapd
