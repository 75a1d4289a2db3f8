#pragma once

#include <optional>
#include <string>

#include "stage/stage_config.hpp"

namespace mocapd {

/// From `token_file`, or else from MOCAPD_CONTROL_TOKEN.
/// Throws InputError if the file is unusable, or if there is no token and the port is not on loopback.
std::optional<std::string> control_token(const ControlConfig& config);

}  // namespace mocapd
