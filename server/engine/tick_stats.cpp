#include "engine/tick_stats.hpp"

#include <algorithm>
#include <bit>

namespace mocapd {
namespace {

constexpr std::uint64_t kBucketsADoubling = 16;

/// As a float does: an exponent, and the four bits after the leading one.
std::size_t bucket_of(std::uint64_t value) {
  const std::uint64_t shift = std::max<std::uint64_t>(std::bit_width(value), 5) - 5;
  return shift * kBucketsADoubling + (value >> shift);
}

std::uint64_t last_value_in(std::size_t bucket) {
  const std::uint64_t shift = std::max<std::uint64_t>(bucket / kBucketsADoubling, 1) - 1;
  return ((bucket - shift * kBucketsADoubling + 1) << shift) - 1;
}

}  // namespace

void DurationHistogram::record(std::chrono::nanoseconds duration) {
  const std::int64_t value = std::max<std::int64_t>(duration.count(), 0);
  counts_[bucket_of(static_cast<std::uint64_t>(value))] += 1;
  sum_ += static_cast<std::uint64_t>(value);
  if (value > longest_.load(std::memory_order_relaxed)) longest_.store(value, std::memory_order_relaxed);
}

std::chrono::nanoseconds DurationHistogram::percentile(double share) const {
  const std::uint64_t total = count_up_to(std::chrono::nanoseconds::max());
  std::uint64_t seen = 0;
  for (std::size_t bucket = 0; bucket < counts_.size(); ++bucket) {
    seen += counts_[bucket];
    if (static_cast<double>(seen) >= share * static_cast<double>(total)) {
      return std::min(std::chrono::nanoseconds(last_value_in(bucket)), longest());
    }
  }
  return longest();
}

std::uint64_t DurationHistogram::count_up_to(std::chrono::nanoseconds duration) const {
  std::uint64_t count = 0;
  const std::size_t end = bucket_of(static_cast<std::uint64_t>(duration.count()) + 1);
  for (std::size_t bucket = 0; bucket < end; ++bucket) count += counts_[bucket];
  return count;
}

std::uint64_t TickStats::dropped_frames() const {
  std::uint64_t total = 0;
  for (std::size_t n = 0; carries_subscribers(static_cast<Transport>(n)); ++n) total += traffic.at(n).dropped_frames;
  return total;
}

}  // namespace mocapd
