#pragma once

#include <string>
#include <string_view>

namespace mocapd {

/// A name as JSON can hold it. Bytes that are not UTF-8 are taken for Latin-1, and control characters become spaces.
std::string utf8_name(std::string_view bytes);

}  // namespace mocapd
