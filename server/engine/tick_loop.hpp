#pragma once

#include <stop_token>

#include "engine/routing.hpp"
#include "engine/tapes.hpp"
#include "engine/udp_batch.hpp"

namespace mocapd {

/// The tick thread's whole job: prepare a tick's frames ahead of its deadline, wait, and send them.
/// It never parses, compiles, locks, logs or waits for a socket, and it allocates nothing in steady state.
class TickLoop {
 public:
  /// It starts at the exchange's open tick.
  TickLoop(TickRate rate, Clock& clock, BroadcastExchange& exchange, Tapes& tapes, TickStats& stats);

  void run(const std::stop_token& stop);

  /// One round of `run`. It sends a tick, skips those that are past, or idles for a moment if the next is far off.
  void step();

 private:
  /// How long before a tick it is prepared, if that takes no time.
  Clock::Time lead() const;
  void idle();
  void skip_to_present();
  /// When the next tick is to be prepared.
  Clock::Time time_to_prepare() const;
  /// Gives the time of the tick's programs.
  ProgramTime prepare(const Broadcast& broadcast, Tick tick);
  void send(const Routing& routing, const Sending& sending);
  /// Goes on sending to those whose sockets could not hold a tick, for as long as the next one can wait. Gives the time
  /// that it spent awake.
  Clock::Time send_rest(const Routing& routing, const Sending& sending);

  TickRate rate_;
  Clock& clock_;
  BroadcastExchange& exchange_;
  Tapes& tapes_;
  TickStats& stats_;
  EvaluationScratch scratch_;
  UdpBatch udp_;
  Tick next_;
  Clock::Time preparation_{};  ///< How long the last one took.
  bool catching_up_ = false;   ///< The last one was thrown away.
};

}  // namespace mocapd
