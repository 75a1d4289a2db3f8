#pragma once

#include <cstddef>

namespace mocapd {

/// Asks for large pages under a block that is about to be filled. Faulting in small ones takes about as long as
/// parsing what goes into them. It is only a hint, and does nothing for a small block.
void prefer_large_pages(void* block, std::size_t bytes);

}  // namespace mocapd
