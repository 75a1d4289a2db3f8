#pragma once

#include "stage/character.hpp"
#include "stream/wire.hpp"

namespace mocapd {

/// The Description message of a character, which must have a body.
std::vector<std::uint8_t> encode_description(const Character& character, ViewId view, wire::Format format,
                                             TickRate rate, RunId run_id);

}  // namespace mocapd
