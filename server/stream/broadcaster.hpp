#pragma once

#include <functional>
#include <memory>
#include <thread>

#include "stream/audience.hpp"
#include "stream/tick_loop.hpp"

namespace mocapd {

/// Holds the live cast and the audience, and runs the tick thread that plays the one to the other.
/// Every method belongs to the network thread.
class Broadcaster {
 public:
  Broadcaster(const StageConfig& config, Cast cast);

  /// Starts the tick thread. It stops when the broadcaster is destroyed, which the socket must outlive.
  void start(int udp_socket);
  void stop() { thread_ = {}; }

  const Cast& cast() const { return *cast_; }
  Audience& audience() { return audience_; }
  const StreamContext& context() const { return context_; }
  const SystemClock& clock() const { return clock_; }
  const TickStats& stats() const { return stats_; }

  /// The first tick that a change made now could reach.
  Tick open_tick() const { return exchange_.open_tick(); }

  /// Replaces the cast with what `edit` makes of it, and returns the tick whose frames first show that.
  /// `edit` is given that tick, and is called again if the tick thread gets there first. If it throws, nothing changes.
  Tick change(const std::function<void(Cast& cast, Tick tick)>& edit);

  /// Puts changes to the audience into effect, and frees what the tick thread has finished with.
  /// False if some of that is still to do, so that it should be called again soon.
  bool settle();

 private:
  StreamContext context_;
  SystemClock clock_;
  TickStats stats_;
  std::shared_ptr<const Cast> cast_;
  Audience audience_;
  TickExchange<Show> exchange_;
  std::jthread thread_;
};

}  // namespace mocapd
