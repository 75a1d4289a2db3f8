#pragma once

#include <algorithm>
#include <atomic>
#include <cstring>
#include <memory>

#include "wire/wire.hpp"

namespace mocapd {

/// Hands messages, each with a `Note`, from the tick thread to one other, in a fixed space. Neither ever waits.
template <class Note>
class MessageRing {
 public:
  /// `most_bytes` is a multiple of 8.
  explicit MessageRing(std::size_t most_bytes)
      : size_(most_bytes / sizeof(std::uint64_t)),
        words_(std::make_unique_for_overwrite<std::uint64_t[]>(size_)),  // NOLINT(modernize-avoid-c-arrays)
        used_(size_) {}

  /// It keeps to so much of its space from now on, and memory that is never touched costs nothing. Any thread may call
  /// it.
  void use(std::size_t bytes) { used_ = std::min(bytes / sizeof(std::uint64_t), size_); }

  /// False if there is no room. Real-time safe.
  bool push(const Note& note, Bytes message) {
    std::size_t end = pushed_.load(std::memory_order_relaxed);
    const std::size_t needed = words_for(message.size());
    const bool wraps = end % size_ + needed > used_.load(std::memory_order_relaxed);  // A message is never split.
    const std::size_t skipped = wraps ? size_ - end % size_ : 0;
    if (end + skipped + needed - popped_.load(std::memory_order_acquire) > size_) return false;
    if (skipped > 0) *at(end) = kSkip;
    end += skipped;
    *at(end) = message.size();
    std::memcpy(at(end) + 1, &note, sizeof note);
    std::memcpy(at(end) + kHeadWords, message.data(), message.size());
    pushed_.store(end + needed, std::memory_order_release);
    return true;
  }

  /// Gives `take` each note and message in turn. A message is aligned to 8, and lasts for the call.
  template <class Take>
  void drain(Take take) {
    for (std::size_t next = popped_.load(std::memory_order_relaxed); next != pushed_.load(std::memory_order_acquire);) {
      if (*at(next) == kSkip) next += size_ - next % size_;
      const std::size_t size = *at(next);
      Note note;
      std::memcpy(static_cast<void*>(&note), at(next) + 1, sizeof note);
      take(note, Bytes(reinterpret_cast<const std::uint8_t*>(at(next) + kHeadWords), size));
      next += words_for(size);
      popped_.store(next, std::memory_order_release);
    }
  }

 private:
  static constexpr std::uint64_t kSkip = ~std::uint64_t{0};
  static constexpr std::size_t kHeadWords = 1 + (sizeof(Note) + 7) / 8;

  static std::size_t words_for(std::size_t bytes) { return kHeadWords + (bytes + 7) / 8; }
  std::uint64_t* at(std::size_t position) { return &words_[position % size_]; }

  std::size_t size_;
  std::unique_ptr<std::uint64_t[]> words_;  // NOLINT(modernize-avoid-c-arrays): not zeroed, unlike a vector.
  std::atomic<std::size_t> used_;
  std::atomic<std::size_t> pushed_ = 0;  ///< Both count words since the start.
  std::atomic<std::size_t> popped_ = 0;
};

}  // namespace mocapd
