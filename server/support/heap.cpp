#include "support/heap.hpp"

#include <malloc.h>

namespace mocapd {

void keep_heap_small() {
  // Setting these stops them from growing to 32 and 64 MiB, for each thread, once a large file has been read.
  constexpr int kLargeBlock = 4 << 20;
  ::mallopt(M_MMAP_THRESHOLD, kLargeBlock);  // NOLINT(concurrency-mt-unsafe): no thread has started.
  ::mallopt(M_TRIM_THRESHOLD, kLargeBlock);  // NOLINT(concurrency-mt-unsafe)
}

void return_free_memory() { ::malloc_trim(0); }

}  // namespace mocapd
