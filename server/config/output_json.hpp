#pragma once

#include "config/output_config.hpp"
#include "json/value_type.hpp"

namespace mocapd {

/// An entry of `outputs`. A VMC output that names no character is left with an empty name.
ValueType<OutputConfig> output_type();

/// Throws InputError for two NatNet outputs that clients could not tell apart. `list` is what they were read from.
void check_outputs_differ(const Field& list, std::span<const OutputConfig> outputs);

}  // namespace mocapd
