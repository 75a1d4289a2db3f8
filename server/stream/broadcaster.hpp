#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "config/stage_config.hpp"
#include "engine/tick_loop.hpp"
#include "stream/router.hpp"
#include "support/fair_mutex.hpp"

namespace mocapd {

/// Plays a tick plan to the subscribers, on the tick thread, and routes on a thread of its own.
/// Any other thread may use it.
class Broadcaster {
 public:
  /// Has the subscriptions to itself while it lives. Changes take effect soon after.
  class SubscriptionsLock {
   public:
    explicit SubscriptionsLock(Broadcaster& broadcaster) : broadcaster_(broadcaster), lock_(broadcaster.mutex_) {}
    ~SubscriptionsLock() {
      if (broadcaster_.subscriptions_.has_changed()) broadcaster_.has_work_.notify_one();
    }

    SubscriptionsLock(const SubscriptionsLock&) = delete;
    SubscriptionsLock& operator=(const SubscriptionsLock&) = delete;

    Subscriptions* operator->() const { return &broadcaster_.subscriptions_; }

   private:
    Broadcaster& broadcaster_;
    std::scoped_lock<std::mutex> lock_;
  };

  /// Puts a new tick plan on the air. There is one at a time. It takes the router only if the roster changes, and then
  /// keeps it, so that the views which it has made are still there if it has to try again.
  class Publication {
   public:
    explicit Publication(Broadcaster& broadcaster)
        : broadcaster_(broadcaster), router_lock_(broadcaster.router_mutex_, std::defer_lock) {}
    ~Publication();

    Publication(const Publication&) = delete;
    Publication& operator=(const Publication&) = delete;

    /// The slow part, which races no tick.
    void prepare(std::shared_ptr<const TickPlan> plan, std::shared_ptr<const Roster> roster);

    /// Has `tick` and later ticks show what was prepared. False, with no effect, unless that is the open tick.
    bool try_publish(Tick tick);

   private:
    Broadcaster& broadcaster_;
    std::unique_lock<FairMutex> router_lock_;
    Broadcast broadcast_;  ///< It has a routing only if the router was taken.
    std::shared_ptr<const Roster> roster_;
  };

  /// Unless the configuration has an epoch, tick 0 is a moment from now. A test may give it a clock of its own.
  explicit Broadcaster(const StageConfig& config, Clock* clock = nullptr);

  /// Starts both threads, ticking from the present.
  void start();
  void stop();
  bool is_ticking() const { return is_ticking_; }

  // A test calls these in place of `start`.

  /// See TickLoop::step.
  void step_tick() { loop_->step(); }
  /// One round of the routing thread. True if new subscriptions need more rounds at once.
  bool route_changes();

  SubscriptionsLock subscriptions() { return SubscriptionsLock(*this); }

  /// Has a view's description sent again, if the subscriber takes that view.
  void describe_again(SubscriberId id, ViewId view);

  const StreamContext& context() const { return context_; }
  Tapes& tapes() { return tapes_; }
  const Clock& clock() const { return clock_; }
  const TickStats& stats() const { return stats_; }

  /// The first tick that a change made now could reach.
  Tick open_tick() const { return exchange_.open_tick(); }

 private:
  void open_at_present();
  void keep_routing(const std::stop_token& stop);
  /// The caller has the router. True if new subscriptions need more views.
  bool update_router(const std::shared_ptr<const Roster>& roster);
  // The caller of these two has `mutex_`.
  bool has_routing_been_taken();
  bool try_put_on_air(const Broadcast& broadcast, Tick tick);
  std::shared_ptr<const Broadcast> on_air();

  StreamContext context_;
  int priority_;
  SystemClock system_clock_;
  Clock& clock_;
  TickStats stats_;
  Tapes tapes_{context_.rate};
  std::atomic<bool> is_ticking_ = false;

  FairMutex router_mutex_;  ///< It is taken before the other.
  Router router_;
  bool has_farewells_ = false;  ///< That are to be said later. Only the routing thread uses it.

  std::mutex mutex_;  ///< For all of the following, and for writing to the exchange. It is never held for long.
  std::condition_variable_any has_work_;
  Subscriptions subscriptions_;
  std::shared_ptr<const Broadcast> on_air_;
  Tick routed_from_ = 0;  ///< The first tick that has its routing.
  bool needs_routing_ = false;
  /// Those that the tick thread may still have.
  /// Freeing one can take milliseconds, which the routing thread has to spare.
  std::vector<std::shared_ptr<const Broadcast>> retired_;
  BroadcastExchange exchange_;

  std::optional<TickLoop> loop_;
  std::jthread routing_thread_;
  std::jthread tick_thread_;
};

}  // namespace mocapd
