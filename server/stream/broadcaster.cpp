#include "stream/broadcaster.hpp"

#include <algorithm>
#include <latch>
#include <utility>

#include <pthread.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "motion/kernels.hpp"
#include "support/log.hpp"
#include "support/secret.hpp"
#include "support/wall_time.hpp"
#include "support/worker_pool.hpp"

namespace mocapd {
namespace {

/// Spinning may take this share of a period at the most, so that a fast rate does not take a whole core.
constexpr int kLeastPeriodsASpin = 5;

/// Time for the ports to open, so that tick 0 can be on time.
constexpr std::chrono::milliseconds kHeadStart(5);

/// Changes to the subscriptions are gathered for this long, so that a crowd that arrives at once is routed once.
constexpr std::chrono::milliseconds kGathering(2);

/// Since Linux 6.12, a thread that asks for a short time slice goes ahead of busy ones as it wakes. That takes no
/// privilege, and earlier kernels ignore it. The C library has no call for it.
void ask_for_short_slices() {
  struct Attributes {
    std::uint32_t size = sizeof(Attributes);
    std::uint32_t policy = SCHED_OTHER;
    std::uint64_t flags = 0;
    std::int32_t niceness = ::getpriority(PRIO_PROCESS, 0);
    std::uint32_t priority = 0;
    std::uint64_t slice_ns = 500'000;
    std::array<std::uint64_t, 2> deadline_and_period{};
  };
  const Attributes attributes;
  if (::sched_getscheduler(0) == SCHED_OTHER) ::syscall(SYS_sched_setattr, 0, &attributes, 0);
}

/// For the calling thread.
void take_priority(int priority) {
  const sched_param parameters{priority};
  const int failure = priority == 0 ? 0 : ::pthread_setschedparam(::pthread_self(), SCHED_FIFO, &parameters);
  if (failure != 0) {
    log::warning("stream.priority: the tick runs at ordinary priority, since real-time priority {} is refused: {}",
                 priority, std::generic_category().message(failure));
  }
  ask_for_short_slices();
}

std::chrono::nanoseconds spin_for(const StageConfig& config) {
  return std::min<std::chrono::nanoseconds>(config.stream.spin,
                                            TickRate(config.tick_rate).time_of(1) / kLeastPeriodsASpin);
}

}  // namespace

Broadcaster::Broadcaster(const StageConfig& config)
    : context_{TickRate(config.tick_rate), random_id(), config.stream.max_datagram,
               config.epoch.value_or(wall_time() + kHeadStart)},
      priority_(config.stream.priority),
      clock_(spin_for(config), context_.epoch),
      subscriptions_(context_),
      exchange_(subscriptions_.route(tick_plan_)) {
  kernels::select_instruction_set();
  open_at_present();
}

void Broadcaster::open_at_present() {
  const Tick first = std::max<Tick>(context_.rate.tick_at(clock_.now()) + 1, 0);
  exchange_.open_at(first);
  stats_.last_sent = first - 1;
}

void Broadcaster::start() {
  const std::scoped_lock lock(mutex_);
  open_at_present();
  is_ticking_ = true;
  router_ = std::jthread([this](const std::stop_token& stop) { route_changes(stop); });
  const auto is_set_up = std::make_shared<std::latch>(1);
  ticker_ = std::jthread([this, is_set_up](const std::stop_token& stop) {
    ::pthread_setname_np(::pthread_self(), "mocapd-tick");
    ::prctl(PR_SET_TIMERSLACK, 1);  // The kernel otherwise lets each sleep run 50 us over.
    take_priority(priority_);
    is_set_up->count_down();
    TickLoop(context_.rate, clock_, exchange_, stats_).run(stop);
  });
  is_set_up->wait();
}

void Broadcaster::stop() {
  is_ticking_ = false;
  ticker_ = {};
  router_ = {};
}

Broadcaster::Publication::Publication(Broadcaster& broadcaster) : broadcaster_(broadcaster) {
  const std::scoped_lock lock(broadcaster_.mutex_);
  broadcaster_.is_publishing_ = true;
}

Broadcaster::Publication::~Publication() {
  const std::scoped_lock lock(broadcaster_.mutex_);
  broadcaster_.is_publishing_ = false;
  broadcaster_.has_garbage_ = true;
  broadcaster_.unsettled_.notify_one();
}

void Broadcaster::Publication::route(std::shared_ptr<const TickPlan> tick_plan) {
  const std::scoped_lock lock(broadcaster_.mutex_);
  broadcast_ = broadcaster_.subscriptions_.route(std::move(tick_plan));
  broadcaster_.needs_routing_ = true;
}

bool Broadcaster::Publication::try_publish(Tick tick) {
  const std::scoped_lock lock(broadcaster_.mutex_);
  if (!broadcaster_.exchange_.try_publish(broadcast_, tick)) return false;
  broadcaster_.tick_plan_ = broadcast_.tick_plan;
  broadcaster_.needs_routing_ = false;
  return true;
}

void Broadcaster::route_changes(const std::stop_token& stop) {
  work_in_background("mocapd-routing", 0);
  const auto has_work = [this] { return !is_publishing_ && (has_garbage_ || subscriptions_.has_changed()); };
  for (std::unique_lock lock(mutex_); unsettled_.wait(lock, stop, has_work) && !stop.stop_requested();) {
    unsettled_.wait_for(lock, stop, kGathering, [] { return false; });
    if (!unsettled_.wait(lock, stop, [this] { return !is_publishing_; })) return;
    if (std::exchange(needs_routing_, false) || subscriptions_.has_changed()) {
      const Broadcast broadcast = subscriptions_.route(tick_plan_);
      while (!exchange_.try_publish(broadcast, exchange_.open_tick())) {
      }
    }
    has_garbage_ = !exchange_.collect();
    // By the time that the tick thread takes a routing, it has sent the last frames of the one before.
    if (!has_garbage_) subscriptions_.say_farewells();
  }
}

}  // namespace mocapd
