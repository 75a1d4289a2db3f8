#pragma once

#include "outputs/output.hpp"

namespace mocapd {

/// Opens both of its ports. Throws as check_natnet_output does, or std::runtime_error for a port that is in use.
Output open_natnet_output(const NatNetOutputConfig& config, const OutputContext& context);

/// It leaves the command port alone, since a running server may have that.
/// Throws AbsentAddress or another InputError, with the key at fault as its path.
void check_natnet_output(const NatNetOutputConfig& config, const std::string& section);

}  // namespace mocapd
