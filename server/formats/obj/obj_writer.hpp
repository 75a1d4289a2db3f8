#pragma once

#include "formats/performance.hpp"
#include "formats/text/text_output.hpp"

namespace mocapd {

/// One object for each segment: its box and its bone, about its pivot. The motion is not used.
void write_obj(const Performance& performance, const Sink& sink);

}  // namespace mocapd
