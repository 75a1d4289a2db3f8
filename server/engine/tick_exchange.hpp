#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <utility>

#include "timeline/tick.hpp"

namespace mocapd {

/// Hands values from one writer to the tick thread, and tells the writer exactly which tick first sees each.
///
/// It is a triple buffer whose shared word also holds the first tick that has not been claimed. The writer makes its
/// value for that tick, and publishing fails if the tick thread has moved on meanwhile. Neither side ever waits, and
/// every value is destroyed on the writer's thread.
template <class Value>
class TickExchange {
 public:
  explicit TickExchange(Value initial) { slots_[front_] = std::move(initial); }

  // For the writer.

  /// Only before the tick thread starts.
  void open_at(Tick tick) { word_ = pack(tick, word_ & (kSlot | kFresh)); }

  Tick open_tick() const { return tick_of(word_.load(std::memory_order_acquire)); }

  /// Makes `value` the one that `tick` and later ticks see. False, with no effect, if `tick` is no longer open.
  bool try_publish(Value value, Tick tick) {
    slots_[back_] = std::move(value);
    std::uint64_t seen = word_.load(std::memory_order_acquire);
    if (tick_of(seen) != tick ||
        !word_.compare_exchange_strong(seen, pack(tick, back_) | kFresh, std::memory_order_acq_rel)) {
      slots_[back_] = {};
      return false;
    }
    back_ = seen & kSlot;
    slots_[back_] = {};
    return true;
  }

  /// Destroys the value that the tick thread has finished with, if there is one. False if it has yet to take the
  /// newest.
  bool collect() {
    const std::uint64_t seen = word_.load(std::memory_order_acquire);
    if ((seen & kFresh) != 0) return false;
    slots_[seen & kSlot] = {};  // The tick thread takes the middle slot only when it is fresh.
    return true;
  }

  // For the tick thread. A value stays valid until its next call.

  /// Closes every tick up to and including `tick`, and gives the value for it.
  const Value& claim(Tick tick) {
    std::uint64_t seen = word_.load(std::memory_order_acquire);
    while (!word_.compare_exchange_weak(seen, pack(tick + 1, (seen & kFresh) != 0 ? front_ : seen & kSlot),
                                        std::memory_order_acq_rel)) {
    }
    if ((seen & kFresh) != 0) front_ = seen & kSlot;
    return slots_[front_];
  }

 private:
  static constexpr std::uint64_t kSlot = 3;
  static constexpr std::uint64_t kFresh = 4;

  static Tick tick_of(std::uint64_t word) { return static_cast<Tick>(word >> 3U); }
  static std::uint64_t pack(Tick tick, std::uint64_t middle) { return static_cast<std::uint64_t>(tick) << 3U | middle; }

  std::array<Value, 3> slots_{};
  std::uint64_t front_ = 0;              ///< The tick thread's slot.
  std::atomic<std::uint64_t> word_ = 1;  ///< The open tick, whether the middle slot is fresh, and which slot that is.
  std::uint64_t back_ = 2;               ///< The writer's slot.
};

}  // namespace mocapd
