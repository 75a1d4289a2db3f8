#pragma once

#include <cstdint>
#include <span>

namespace mocapd {

using Bytes = std::span<const std::uint8_t>;

}  // namespace mocapd
