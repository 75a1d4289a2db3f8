#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace mocapd {

/// Nothing unless the text is base64 with its padding. Line ends are skipped.
std::optional<std::string> decode_base64(std::string_view text);

}  // namespace mocapd
