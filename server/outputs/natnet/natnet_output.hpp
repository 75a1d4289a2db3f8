#pragma once

#include "outputs/output.hpp"

namespace mocapd {

/// Opens both of its ports. Throws as check_natnet_output does, or std::runtime_error for a port that is in use.
Output open_natnet_output(const NatNetOutputConfig& config, const OutputContext& context);

/// It takes neither port, since a running server may have them.
/// Throws AbsentAddress or another InputError, with the key at fault as its path.
void check_natnet_output(const NatNetOutputConfig& config);

}  // namespace mocapd
