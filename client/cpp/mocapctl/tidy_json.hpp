#pragma once

#include "json_value.hpp"

namespace mocapd::ctl {

/// JSON as a person would lay it out: whatever fits in 120 columns stays on one line. It ends with a newline.
std::string tidy_text(const Json& value);

}  // namespace mocapd::ctl
