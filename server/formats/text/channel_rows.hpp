#pragma once

#include <functional>

#include "formats/performance.hpp"
#include "formats/text/text_output.hpp"

namespace mocapd {

/// Appends each frame's channel values to `line`, between calls to `begin` and `end`.
/// The channels are those of `skeleton`. Angles are unwrapped into smooth curves.
void for_each_channel_row(const Performance& performance, const Skeleton& skeleton, NumberLine& line,
                          const std::function<void(std::size_t frame)>& begin, const std::function<void()>& end);

}  // namespace mocapd
