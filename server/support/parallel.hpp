#pragma once

#include <cstddef>
#include <functional>

namespace mocapd {

/// Calls `work` for every index below `count`, on all cores, and returns when all are done.
/// If a call throws, the rest are abandoned and the exception comes out here. Nested calls run on their own thread.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace mocapd
