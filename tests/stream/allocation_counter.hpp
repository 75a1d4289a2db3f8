#pragma once

#include <cstddef>

namespace mocapd::testing {

/// How many times this thread has allocated memory, by any means.
std::size_t allocations_so_far();

}  // namespace mocapd::testing
