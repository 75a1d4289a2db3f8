#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <string_view>

#include "timeline/tick.hpp"

namespace mocapd {

/// A total that one thread adds to, in real time, and that any may read.
class Tally {
 public:
  void operator+=(std::uint64_t more) { total_.store(*this + more, std::memory_order_relaxed); }
  operator std::uint64_t() const { return total_.load(std::memory_order_relaxed); }

 private:
  std::atomic<std::uint64_t> total_ = 0;
};

/// Durations in buckets that are about 6% wide. One thread records, in real time, and any may read.
class DurationHistogram {
 public:
  void record(std::chrono::nanoseconds duration);

  /// The duration that `share` of the records do not exceed, rounded up to its bucket's end.
  std::chrono::nanoseconds percentile(double share) const;
  std::chrono::nanoseconds longest() const {
    return std::chrono::nanoseconds(longest_.load(std::memory_order_relaxed));
  }

  /// How many records are in the buckets that end at or before `duration`.
  std::uint64_t count_up_to(std::chrono::nanoseconds duration) const;
  std::chrono::nanoseconds sum() const { return std::chrono::nanoseconds(sum_); }

 private:
  std::array<Tally, 1024> counts_{};
  Tally sum_;
  std::atomic<std::int64_t> longest_ = 0;
};

/// The first three carry subscribers, and the rest are outputs.
enum class Transport : std::uint8_t { Tcp, Udp, WebSocket, FixedUdp, Multicast, Vmc, Nats, Osc, NatNet };

inline constexpr std::array<std::string_view, 9> kTransportNames = {
    "tcp", "udp", "websocket", "fixed_udp", "multicast", "vmc", "nats", "osc", "natnet"};

constexpr std::string_view name_of(Transport transport) {
  return kTransportNames.at(static_cast<std::size_t>(transport));
}
constexpr bool carries_subscribers(Transport transport) { return transport <= Transport::WebSocket; }

struct Traffic {
  Tally frames;
  Tally bytes;
  Tally dropped_frames;
  Tally refused_messages;  ///< By a broker. The frames among them count as dropped too.
};

/// The tick thread writes these, and any thread may read them.
struct TickStats {
  std::atomic<Tick> last_sent = 0;
  Tally late_ticks;            ///< Skipped after a stall.
  DurationHistogram lateness;  ///< From each deadline to the start of sending.
  DurationHistogram work;      ///< Preparing a tick and sending it.
  std::array<Traffic, kTransportNames.size()> traffic;

  /// Of subscribers, and not of outputs.
  std::uint64_t dropped_frames() const;
};

}  // namespace mocapd
