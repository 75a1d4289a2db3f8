#include "tests/stream/allocation_counter.hpp"

namespace {
thread_local std::size_t allocations = 0;
}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
#ifdef MOCAPD_SANITIZED
// A sanitizer has its own malloc, which calls this.
void __sanitizer_malloc_hook(const volatile void*, std::size_t) { ++allocations; }
#else
// These take the place of the C library's, for the whole process.
void* __libc_malloc(std::size_t);
void* __libc_calloc(std::size_t, std::size_t);
void* __libc_realloc(void*, std::size_t);
void* __libc_memalign(std::size_t, std::size_t);

void* malloc(std::size_t size) noexcept { return ++allocations, __libc_malloc(size); }
void* calloc(std::size_t count, std::size_t size) noexcept { return ++allocations, __libc_calloc(count, size); }
void* realloc(void* old, std::size_t size) noexcept { return ++allocations, __libc_realloc(old, size); }
void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return ++allocations, __libc_memalign(alignment, size);
}
#endif
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

std::size_t mocapd::testing::allocations_so_far() { return allocations; }
