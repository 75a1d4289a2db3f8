#pragma once

// Opens and checks an output of any type. A refusal is an InputError, with the key at fault as its path.

#include "config/shard.hpp"
#include "outputs/output.hpp"
#include "stage/cast.hpp"

namespace mocapd {

/// Where it sends to or listens. Null for NATS, which finds its brokers by itself.
Address* address_of(OutputConfig& config);

/// Throws AbsentAddress if it might work later, and std::runtime_error if the system fails it.
Output open_output(const OutputConfig& config, const OutputContext& context);

/// Throws what open_output would, as far as that can be known without sending anything or taking a port
/// from a running server. `section` is as in OutputContext.
void check_opening(const OutputConfig& config, const std::string& section);

/// Throws for a character that the output cannot show, and warns of names that the stage lacks.
void check_fit(const OutputConfig& config, const Cast& cast, const Shard& shard);

}  // namespace mocapd
