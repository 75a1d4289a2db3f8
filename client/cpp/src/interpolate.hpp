#pragma once

#include "common.hpp"

namespace mocapd::client {

/// The pose at `time`, which is before that of `later` unless the two are one frame.
/// It is `earlier` itself where they are not of one unbroken movement.
Frame interpolate(const Frame& earlier, const Frame& later, Nanoseconds time);

}  // namespace mocapd::client
