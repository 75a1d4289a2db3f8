#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace mocapd {

/// Starts to bring memory into the processor's cache. It reads nothing, so that memory may since have been freed.
inline void prefetch(const void* start, std::size_t bytes = 1) {
  constexpr std::uintptr_t kLine = 64;
  const auto first = reinterpret_cast<std::uintptr_t>(start);
  for (std::uintptr_t line = first & ~(kLine - 1); line < first + bytes; line += kLine) {
    __builtin_prefetch(reinterpret_cast<const void*>(line));  // NOLINT(performance-no-int-to-ptr)
    asm volatile("");                                         // GCC otherwise finds no effect, and removes the loop.
  }
}

/// Prefetches for one piece of work that is done again and again, and remembers where. Real-time safe.
///
/// Even a prefetch waits while the processor looks up a page that it has forgotten, which is slow on a virtual machine.
/// It can look up several at once, so it pays to touch the pages of several pieces of work together beforehand.
class Prefetcher {
 public:
  template <class Value>
  void fetch(std::span<Value> values) {
    prefetch(values.data(), values.size_bytes());
    if (count_ < starts_.size()) starts_[count_++] = values.data();
  }

  /// It does nothing for null.
  template <class Object>
  void fetch(const Object* object) {
    if (object != nullptr) fetch(std::span(object, 1));
  }

  /// Touches the pages of all that was fetched since the last call, and forgets them.
  void touch_pages() {
    for (const void* start : std::span(starts_).first(count_)) prefetch(start);
    count_ = 0;
  }

 private:
  std::array<const void*, 15> starts_{};
  std::size_t count_ = 0;
};

}  // namespace mocapd
