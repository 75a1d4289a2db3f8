#pragma once

#include <string>
#include <string_view>

namespace mocapd::ctl {

/// The standard alphabet of RFC 4648, with padding and no line breaks.
std::string to_base64(std::string_view bytes);

}  // namespace mocapd::ctl
