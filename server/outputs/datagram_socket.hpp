#pragma once

#include "config/output_config.hpp"
#include "stream/udp_outlet.hpp"

namespace mocapd {

/// An outlet with a socket of its own. `config` gives its address, and for multicast the interface and the TTL.
/// Throws AbsentAddress or another InputError, with the key at fault as its path, or std::runtime_error.
std::shared_ptr<UdpOutlet> open_udp_outlet(Transport transport, const UdpOutputConfig& config, Tick describe_every);

}  // namespace mocapd
