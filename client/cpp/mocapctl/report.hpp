#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "json_value.hpp"

namespace mocapd::ctl {

/// A method's result, laid out for people. A field that the server left out shows as `-`.
std::string report(std::string_view method, const Json& result);

/// A `status` and its `subscribers`. To fit in `rows` lines, it leaves out characters and counts them.
std::string top_report(Json reading, std::optional<int> rows = std::nullopt);

std::string event_line(const Json& event);

}  // namespace mocapd::ctl
