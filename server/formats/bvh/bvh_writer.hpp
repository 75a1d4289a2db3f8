#pragma once

#include "formats/performance.hpp"
#include "formats/text/text_output.hpp"

namespace mocapd {

void write_bvh(const Performance& performance, const Sink& sink);

/// What other programs will make of such a file.
std::vector<std::string> bvh_warnings(const Skeleton& skeleton);

}  // namespace mocapd
