#include "support/large_pages.hpp"

#include <memory>

#include <sys/mman.h>

namespace mocapd {

void prefer_large_pages(void* block, std::size_t bytes) {
  constexpr std::size_t kLargePage = std::size_t{2} << 20U;
  if (std::align(kLargePage, kLargePage, block, bytes) != nullptr) {
    ::madvise(block, bytes / kLargePage * kLargePage, MADV_HUGEPAGE);
  }
}

}  // namespace mocapd
