#pragma once

#include <cstdint>
#include <string>

namespace mocapd {

struct Address {
  std::string host = "127.0.0.1";
  std::uint16_t port = 0;  ///< Where it is listened on, 0 picks a free one.

  bool operator==(const Address&) const = default;
};

}  // namespace mocapd
