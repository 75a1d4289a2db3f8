#pragma once

#include <nlohmann/json.hpp>

#include "../src/json.hpp"

namespace mocapd::ctl {

using client::Json;

}  // namespace mocapd::ctl
