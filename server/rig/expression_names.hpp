#pragma once

// VRM's preset expressions have one name in version 0 and another in version 1. Curves have the later one.

#include <optional>
#include <string_view>

namespace mocapd {

/// From the name in VRM 0, in any case. Nothing if it is no preset.
std::optional<std::string_view> vrm_1_expression(std::string_view vrm_0_name);

/// The other way round.
std::optional<std::string_view> vrm_0_expression(std::string_view vrm_1_name);

}  // namespace mocapd
