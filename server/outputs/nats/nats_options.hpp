#pragma once

#include <memory>

#include <nats/nats.h>

#include "config/output_config.hpp"

namespace mocapd {

template <class Object>
using NatsOwned = std::unique_ptr<Object, void (*)(Object*)>;

/// Throws InputError for any other status, in the library's words and with `key` as its path.
void require_nats_ok(natsStatus status, const char* key);

/// It reads the secrets and certificates. Throws InputError, with the key at fault as its path.
NatsOwned<natsOptions> nats_options_for(const NatsOutputConfig& config);

}  // namespace mocapd
