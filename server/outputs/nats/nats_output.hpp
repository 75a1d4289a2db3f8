#pragma once

#include "outputs/output.hpp"

namespace mocapd {

/// It connects in the background, and again whenever the broker is lost. Throws as check_nats_output does.
Output open_nats_output(const NatsOutputConfig& config);

/// Throws InputError, with the key at fault as its path, for an unusable file or URL.
void check_nats_output(const NatsOutputConfig& config);

}  // namespace mocapd
