#pragma once

#include <optional>
#include <string>

#include "config/stage_config.hpp"

namespace mocapd {

/// From `control.token_file`, or else from MOCAPD_CONTROL_TOKEN. Throws InputError if the file is unusable, or if there
/// is no token and the control port or the web port is not on loopback.
std::optional<std::string> control_token(const StageConfig& config);

/// From `stream.token_file`, or else from MOCAPD_STREAM_TOKEN.
std::optional<std::string> stream_token(const StageConfig& config);

}  // namespace mocapd
