#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

#include "config/stage_config.hpp"
#include "engine/tick_loop.hpp"
#include "stream/subscriptions.hpp"

namespace mocapd {

/// Runs the tick thread, which plays a tick plan to its subscribers. Any other thread may use it.
class Broadcaster {
 public:
  /// Has the subscriptions to itself while it lives. Changes take effect soon after.
  class SubscriptionsLock {
   public:
    explicit SubscriptionsLock(Broadcaster& broadcaster) : broadcaster_(broadcaster), lock_(broadcaster.mutex_) {}
    ~SubscriptionsLock() {
      if (broadcaster_.subscriptions_.has_changed()) broadcaster_.unsettled_.notify_one();
    }

    SubscriptionsLock(const SubscriptionsLock&) = delete;
    SubscriptionsLock& operator=(const SubscriptionsLock&) = delete;

    Subscriptions* operator->() const { return &broadcaster_.subscriptions_; }

   private:
    Broadcaster& broadcaster_;
    std::scoped_lock<std::mutex> lock_;
  };

  /// Puts a new tick plan on the air. While one lives, nothing else is routed, so the views that it has made are still
  /// there if it has to try again. There is one at a time.
  class Publication {
   public:
    explicit Publication(Broadcaster& broadcaster);
    ~Publication();

    Publication(const Publication&) = delete;
    Publication& operator=(const Publication&) = delete;

    /// The slow part, which races no tick.
    void route(std::shared_ptr<const TickPlan> tick_plan);

    /// Has `tick` and later ticks show what was routed. False, with no effect, unless that is the open tick.
    bool try_publish(Tick tick);

   private:
    Broadcaster& broadcaster_;
    Broadcast broadcast_;
  };

  /// Unless the configuration has an epoch, tick 0 is a moment from now.
  explicit Broadcaster(const StageConfig& config);

  /// Starts ticking from the present.
  void start();
  void stop();
  bool is_ticking() const { return is_ticking_; }

  SubscriptionsLock subscriptions() { return SubscriptionsLock(*this); }
  const StreamContext& context() const { return context_; }
  const SystemClock& clock() const { return clock_; }
  const TickStats& stats() const { return stats_; }

  /// The first tick that a change made now could reach.
  Tick open_tick() const { return exchange_.open_tick(); }

 private:
  /// Puts changes to the subscriptions into effect, and frees what the tick thread has finished with.
  void route_changes(const std::stop_token& stop);
  void open_at_present();

  StreamContext context_;
  int priority_;
  SystemClock clock_;
  TickStats stats_;
  std::atomic<bool> is_ticking_ = false;

  std::mutex mutex_;  ///< For all of the following, and for writing to the exchange.
  std::condition_variable_any unsettled_;
  Subscriptions subscriptions_;
  std::shared_ptr<const TickPlan> tick_plan_ = std::make_shared<TickPlan>();
  TickExchange<Broadcast> exchange_;
  bool has_garbage_ = false;
  bool is_publishing_ = false;
  bool needs_routing_ = false;  ///< The last routing that was made has not been published.

  std::jthread router_;
  std::jthread ticker_;
};

}  // namespace mocapd
