#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace mocapd {

/// Starts to bring memory into the processor's cache. It reads nothing, so the memory may since have been freed.
inline void prefetch(const void* start, std::size_t bytes) {
  constexpr std::uintptr_t kLine = 64;
  const auto first = reinterpret_cast<std::uintptr_t>(start);
  for (std::uintptr_t line = first & ~(kLine - 1); line < first + bytes; line += kLine) {
    __builtin_prefetch(reinterpret_cast<const void*>(line));  // NOLINT(performance-no-int-to-ptr)
    asm volatile("");  // GCC otherwise finds that the loop has no effect, and removes it.
  }
}

template <class Value>
void prefetch(std::span<Value> values) {
  prefetch(values.data(), values.size_bytes());
}

/// The memory that some work has read. Work that follows one pointer after another waits for each in turn, but when it
/// is done again, all that it read last time can be fetched at once beforehand. Real-time safe.
class Footprint {
 public:
  void clear() { count_ = 0; }

  /// What there is no room for is left out, which costs only time.
  void note(const void* start, std::size_t bytes) {
    if (count_ == kMostPieces) return;
    starts_[count_] = start;
    sizes_[count_++] = static_cast<std::uint16_t>(bytes < kLargestPiece ? bytes : kLargestPiece);
  }

  /// From the start of `first` to the end of `last`, which are parts of one object.
  template <class First, class Last>
  void note_from(const First& first, const Last& last) {
    note(&first, reinterpret_cast<std::uintptr_t>(&last + 1) - reinterpret_cast<std::uintptr_t>(&first));
  }

  template <class Object>
  void note(const Object& object) {
    note_from(object, object);
  }

  void prefetch() const {
    for (std::size_t piece = 0; piece < count_; ++piece) mocapd::prefetch(starts_[piece], sizes_[piece]);
  }

 private:
  static constexpr std::size_t kMostPieces = 15;
  static constexpr std::size_t kLargestPiece = 1024;

  std::array<const void*, kMostPieces> starts_;
  std::array<std::uint16_t, kMostPieces> sizes_;
  std::uint16_t count_ = 0;
};

}  // namespace mocapd
