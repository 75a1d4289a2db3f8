#pragma once

#include "config/show_config.hpp"
#include "json/value_type.hpp"

namespace mocapd {

/// The stage file's `show`.
ValueType<ShowConfig> show_type();

}  // namespace mocapd
