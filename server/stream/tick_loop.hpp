#pragma once

#include <stop_token>

#include "stream/clock.hpp"
#include "stream/routing.hpp"
#include "stream/tick_exchange.hpp"
#include "stream/tick_stats.hpp"

namespace mocapd {

/// The tick thread's whole job: prepare a tick's frames ahead of its deadline, wait, and send them.
/// It never parses, compiles, locks, logs or waits for a socket, and it allocates nothing in steady state.
class TickLoop {
 public:
  TickLoop(TickRate rate, Clock& clock, TickExchange<Show>& exchange, int udp_socket, TickStats& stats)
      : rate_(rate), clock_(clock), exchange_(exchange), stats_(stats), udp_(udp_socket) {}

  void run(const std::stop_token& stop);

  /// One round of `run`. It sends a tick, skips those that are past, or idles for a moment if the next is far off.
  void step();

 private:
  void idle();
  void skip_to_present();
  static void prepare(const Show& show, Tick tick);
  void send(const Routing& routing);

  TickRate rate_;
  Clock& clock_;
  TickExchange<Show>& exchange_;
  TickStats& stats_;
  UdpBatch udp_;
  Tick next_ = 0;
  bool catching_up_ = false;
};

}  // namespace mocapd
