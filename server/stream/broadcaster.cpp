#include "stream/broadcaster.hpp"

#include <algorithm>
#include <latch>
#include <utility>

#include "engine/tick_thread.hpp"
#include "formats/limits.hpp"
#include "motion/kernels.hpp"
#include "support/secret.hpp"
#include "support/wall_time.hpp"
#include "support/worker_pool.hpp"

namespace mocapd {
namespace {

static_assert(kMostPosedJoints == limits::kJoints && kMostPosedCurves == limits::kCurves);

/// Spinning may take this share of a period at the most, so that a fast rate does not take a whole core.
constexpr int kLeastPeriodsASpin = 5;

/// Time for the ports to open, so that tick 0 can be on time.
constexpr std::chrono::milliseconds kHeadStart(5);

/// Changes to the subscriptions are gathered for this long, so that a crowd that arrives at once is routed once.
constexpr std::chrono::milliseconds kGathering(2);

/// It gives way to control calls, which a join of thousands of characters would otherwise hold up.
constexpr int kRoutingNiceness = 8;

std::chrono::nanoseconds spin_for(const StageConfig& config) {
  return std::min<std::chrono::nanoseconds>(config.stream.spin,
                                            TickRate(config.tick_rate).time_of(1) / kLeastPeriodsASpin);
}

}  // namespace

Broadcaster::Broadcaster(const StageConfig& config, Clock* clock)
    : context_{TickRate(config.tick_rate), random_id(), config.stream.max_datagram,
               config.epoch.value_or(wall_time() + kHeadStart)},
      priority_(config.stream.priority),
      system_clock_(spin_for(config), context_.epoch),
      clock_(clock ? *clock : system_clock_),
      router_(context_, PosingThreads(config.stream.threads, priority_)),
      on_air_(std::make_shared<const Broadcast>(Broadcast{std::make_shared<TickPlan>(), router_.routing()})),
      exchange_(on_air_) {
  kernels::select_instruction_set();
  open_at_present();
}

void Broadcaster::open_at_present() {
  const Tick first = std::max<Tick>(context_.rate.tick_at(clock_.now()) + 1, 0);
  exchange_.open_at(first);
  stats_.last_sent = first - 1;
  loop_.emplace(context_.rate, clock_, exchange_, tapes_, stats_);
}

void Broadcaster::start() {
  const std::scoped_lock lock(mutex_);
  open_at_present();
  is_ticking_ = true;
  routing_thread_ = std::jthread([this](const std::stop_token& stop) { keep_routing(stop); });
  const auto is_set_up = std::make_shared<std::latch>(1);
  tick_thread_ = std::jthread([this, is_set_up](const std::stop_token& stop) {
    become_tick_thread(priority_);
    is_set_up->count_down();
    loop_->run(stop);
  });
  is_set_up->wait();
}

void Broadcaster::stop() {
  is_ticking_ = false;
  tick_thread_ = {};
  routing_thread_ = {};
}

void Broadcaster::describe_again(SubscriberId id, ViewId view) {
  const std::shared_ptr<Outlet> outlet = subscriptions()->members().at(id).outlet;
  const std::shared_ptr<const Routing> routing = on_air()->routing;
  for (const Routing::Route& route : outlet->takes_datagrams() ? routing->datagram_routes : routing->other_routes) {
    if (route.outlet != outlet) continue;
    for (const std::shared_ptr<Feed>& feed : *route.feeds) {
      if (feed->view->id() == view) feed->needs_description = true;
    }
  }
}

std::shared_ptr<const Broadcast> Broadcaster::on_air() {
  const std::scoped_lock lock(mutex_);
  return on_air_;
}

bool Broadcaster::try_put_on_air(const Broadcast& broadcast, Tick tick) {
  auto next = std::make_shared<const Broadcast>(broadcast);
  if (!exchange_.try_publish(next, tick)) return false;
  if (broadcast.routing != on_air_->routing) routed_from_ = tick;
  on_air_.swap(next);
  if (is_ticking_) retired_.push_back(std::move(next));
  has_work_.notify_one();
  return true;
}

bool Broadcaster::update_router(const std::shared_ptr<const Roster>& roster) {
  if (const auto members = subscriptions()->take_changes()) router_.set_members(*members);
  router_.set_roster(roster, on_air()->tick_plan->step_at(open_tick() - 1));
  return router_.serve_joiners();
}

bool Broadcaster::has_routing_been_taken() { return exchange_.collect() || stats_.last_sent >= routed_from_; }

bool Broadcaster::route_changes() {
  std::vector<std::shared_ptr<const Broadcast>> garbage;  // It is freed last, with no lock held.
  const std::scoped_lock router_lock(router_mutex_);
  const std::shared_ptr<const Roster> roster = subscriptions()->roster();
  const bool has_joiners = update_router(roster);
  // A routing takes milliseconds to make for a crowd, so while more is to come there is one at most for each tick.
  if (const std::scoped_lock lock(mutex_); has_joiners && !has_routing_been_taken()) return true;
  const std::shared_ptr<const Routing> routing = router_.routing();

  std::unique_lock lock(mutex_);
  while (routing != on_air_->routing) try_put_on_air({on_air_->tick_plan, routing}, open_tick());

  // By the time that the tick thread takes a routing, it has sent the last frames of the one before.
  const bool has_taken_routing = has_routing_been_taken();
  needs_routing_ = has_joiners || !has_taken_routing;
  const auto unused = std::ranges::partition(retired_, [](const auto& broadcast) { return broadcast.use_count() > 1; });
  std::ranges::move(unused, std::back_inserter(garbage));
  retired_.erase(unused.begin(), unused.end());
  lock.unlock();

  if (has_taken_routing) has_farewells_ = router_.say_farewells(clock_.now());
  return has_joiners;
}

void Broadcaster::keep_routing(const std::stop_token& stop) {
  work_in_background("mocapd-routing", kRoutingNiceness);
  const auto has_work = [this] { return needs_routing_ || !retired_.empty() || subscriptions_.has_changed(); };
  for (std::unique_lock lock(mutex_); !stop.stop_requested(); lock.lock()) {
    has_farewells_ ? has_work_.wait_for(lock, stop, Farewells::kPause, has_work) : has_work_.wait(lock, stop, has_work);
    lock.unlock();
    std::this_thread::sleep_for(kGathering);
    while (route_changes() && !stop.stop_requested()) std::this_thread::yield();
  }
}

Broadcaster::Publication::~Publication() {
  if (!router_lock_) return;

  // The router may have joiners left, or a roster that was never published.
  const std::scoped_lock lock(broadcaster_.mutex_);
  broadcaster_.needs_routing_ = true;
  broadcaster_.has_work_.notify_one();
}

void Broadcaster::Publication::prepare(std::shared_ptr<const TickPlan> plan, std::shared_ptr<const Roster> roster) {
  broadcast_.tick_plan = std::move(plan);
  roster_ = std::move(roster);
  if (!router_lock_ && roster_ == broadcaster_.subscriptions()->roster()) return;

  if (!router_lock_) router_lock_.lock();
  broadcaster_.update_router(roster_);
  broadcast_.routing = broadcaster_.router_.routing();
}

bool Broadcaster::Publication::try_publish(Tick tick) {
  const std::scoped_lock lock(broadcaster_.mutex_);
  const Broadcast broadcast{broadcast_.tick_plan,
                            broadcast_.routing ? broadcast_.routing : broadcaster_.on_air_->routing};
  if (!broadcaster_.try_put_on_air(broadcast, tick)) return false;
  broadcaster_.subscriptions_.set_roster(roster_);
  return true;
}

}  // namespace mocapd
