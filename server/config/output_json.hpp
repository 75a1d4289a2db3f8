#pragma once

#include "config/output_config.hpp"
#include "json/value_type.hpp"

namespace mocapd {

/// An entry of `outputs`. A VMC output that names no character is left with an empty name.
ValueType<OutputConfig> output_type();

}  // namespace mocapd
