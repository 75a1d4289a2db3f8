#pragma once

#include <array>
#include <optional>

#include "messages.hpp"

namespace mocapd::client {

/// A duration that glides to each new aim, so that a time made from it never jerks or runs backwards.
class Glide {
 public:
  static constexpr int slowness = 20;  ///< It moves 1 ms in 20.

  explicit Glide(Nanoseconds value) : from_(value), to_(value) {}

  void aim_at(Nanoseconds value, Time now);
  Nanoseconds at(Time moment) const;

 private:
  Nanoseconds from_, to_;
  Time since_;
};

/// Follows the server's clock, and how far behind it poses must be shown. Like a session, it is given every time.
///
/// No message arrives before it was sent. So each one from the server sets a floor under the offset between the clocks,
/// and each ping a ceiling. Delay only loosens a bound, so the tightest of each is kept, and the offset is their
/// middle.
class ServerClock {
 public:
  explicit ServerClock(Nanoseconds longest_delay) : longest_delay_(longest_delay) {}

  void reset() { *this = ServerClock(longest_delay_); }
  void note_pong(const Pong& pong, Time now);
  void note_frame(Nanoseconds due, Time now);

  /// Until now, a character had no frame later than `newest`. Call it after `note_frame`.
  void note_wait(Nanoseconds newest, Time now);

  std::optional<Nanoseconds> server_time(Time moment) const;
  std::optional<Nanoseconds> uncertainty() const;
  Nanoseconds playout_delay(Time moment) const;

 private:
  struct Bound {
    Nanoseconds offset;  ///< The server's clock less this machine's.
    Time when;
  };

  /// The longest wait within one second.
  struct Wait {
    std::chrono::seconds second{};
    Nanoseconds longest{};
  };

  void raise_floor(Nanoseconds offset, Time now);
  void lower_ceiling(Nanoseconds offset, Time now);
  void aim(Time now);

  Nanoseconds longest_delay_;
  std::optional<Bound> floor_, ceiling_;
  std::optional<Glide> offset_, delay_;
  std::array<Wait, 5> waits_;
};

}  // namespace mocapd::client
