#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "engine/tick_loop.hpp"
#include "stream/subscriptions.hpp"

namespace mocapd::testing {

/// Time passes only when the loop waits, or when a test says so.
class FakeClock : public Clock {
 public:
  Time now() const override { return time; }
  void sleep_until(Time until) override { time = std::max(time, until); }
  void wake_at(Time until) override { time = std::max(time, until) + oversleep; }

  Time time{0};
  Time oversleep{0};
};

using Message = std::vector<std::uint8_t>;

/// The far end of a connection on loopback.
class Receiver {
 public:
  Receiver(int socket, bool is_udp) : socket_(socket), is_udp_(is_udp) {}
  ~Receiver();

  Receiver(const Receiver&) = delete;
  Receiver& operator=(const Receiver&) = delete;

  /// The whole messages that have arrived, each one verified.
  std::vector<Message> read();

 private:
  int socket_;
  bool is_udp_;
  Message unread_;
};

/// The real tick loop, audience and sockets, stepped by hand on the test's own thread.
class SteppedStream {
 public:
  /// Each character loops real motion with seams.
  SteppedStream(double hertz, std::size_t characters);
  ~SteppedStream();

  SteppedStream(const SteppedStream&) = delete;
  SteppedStream& operator=(const SteppedStream&) = delete;

  Receiver& subscribe(bool over_udp, Format format);

  /// Changes the first character from the open tick on, and returns that tick.
  Tick change(const std::function<Playback(const Playback&, Tick)>& edit);

  /// Steps the loop until it has sent one more tick.
  void tick();

  FakeClock clock;
  TickStats stats;

 private:
  Broadcast route();
  void publish();

  TickRate rate_;
  Cast cast_;
  Subscriptions subscriptions_;
  TickExchange<Broadcast> exchange_;
  int udp_socket_;
  TickLoop loop_;
  std::vector<std::unique_ptr<Receiver>> receivers_;
};

const wire::Message& contents(const Message& message);

}  // namespace mocapd::testing
