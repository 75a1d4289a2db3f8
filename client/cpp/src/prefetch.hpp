#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace mocapd::client {

/// Starts to bring objects into the processor's cache, without waiting. It is only a hint.
/// It takes in the links of a list's node or the counts of a shared pointer, which lie just before an object.
template <typename Object>
void prefetch_all([[maybe_unused]] std::span<const Object> objects) {
#ifdef __GNUC__
  constexpr std::size_t line_size = 64;
  const auto address = std::bit_cast<std::uintptr_t>(objects.data());
  const std::uintptr_t first_line = (address - 2 * sizeof(void*)) / line_size * line_size;
  for (std::uintptr_t line = first_line; line < address + objects.size_bytes(); line += line_size) {
    __builtin_prefetch(std::bit_cast<const void*>(line));
  }
  // GCC takes a function that only prefetches for one that does nothing, and drops the calls to it.
  __asm__ volatile("");
#endif
}

template <typename Object>
void prefetch(const Object& object) {
  prefetch_all(std::span(&object, 1));
}

}  // namespace mocapd::client
