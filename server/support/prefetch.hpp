#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace mocapd {

/// Starts to bring memory into the processor's cache, and does not wait for it.
template <class Value>
void prefetch(std::span<Value> values) {
  constexpr std::uintptr_t kLine = 64;
  const auto first = reinterpret_cast<std::uintptr_t>(values.data());
  for (std::uintptr_t line = first & ~(kLine - 1); line < first + values.size_bytes(); line += kLine) {
    __builtin_prefetch(reinterpret_cast<const void*>(line));  // NOLINT(performance-no-int-to-ptr)
    asm volatile("");                                         // GCC otherwise finds no effect, and removes the loop.
  }
}

template <class Object>
void prefetch_object(const Object* object) {
  if (object != nullptr) prefetch(std::span(object, 1));
}

}  // namespace mocapd
