#pragma once

#include "formats/performance.hpp"
#include "formats/text/text_output.hpp"

namespace mocapd {

void write_bva(const Performance& performance, const Sink& sink);

/// What other programs will make of such a file.
std::vector<std::string> bva_warnings(const Performance& performance);

}  // namespace mocapd
