#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>

#include "timeline/playback.hpp"

namespace mocapd {

/// Durations in buckets that are about 6% wide. One thread records, in real time, and any may read.
class DurationHistogram {
 public:
  void record(std::chrono::nanoseconds duration);

  /// The duration that `share` of the records do not exceed, rounded up to its bucket's end.
  std::chrono::nanoseconds percentile(double share) const;
  std::chrono::nanoseconds longest() const {
    return std::chrono::nanoseconds(longest_.load(std::memory_order_relaxed));
  }

 private:
  std::array<std::atomic<std::uint64_t>, 1024> counts_{};
  std::atomic<std::int64_t> longest_ = 0;
};

/// The tick thread writes these, and any thread may read them.
struct TickStats {
  std::atomic<Tick> last_sent = 0;
  std::atomic<std::uint64_t> late_ticks = 0;  ///< Skipped after a stall.
  std::atomic<std::uint64_t> dropped_frames = 0;
  DurationHistogram lateness;  ///< From each deadline to the start of sending.
};

}  // namespace mocapd
