#include "engine/tick_loop.hpp"

#include <algorithm>

namespace mocapd {
namespace {

// A tick is prepared half a period ahead, within these bounds. The later that is, the sooner an edit shows.
constexpr std::chrono::milliseconds kShortestLead(3);
constexpr std::chrono::milliseconds kLongestLead(20);

/// A reader on loopback takes about the smallest buffer of a socket in this time.
constexpr std::chrono::microseconds kPauseInSending(100);

}  // namespace

TickLoop::TickLoop(TickRate rate, Clock& clock, BroadcastExchange& exchange, Tapes& tapes, TickStats& stats)
    : rate_(rate),
      clock_(clock),
      exchange_(exchange),
      tapes_(tapes),
      stats_(stats),
      udp_(stats),
      next_(exchange.open_tick()) {
  scratch_.reserve(kMostPosedJoints, kMostPosedCurves);
}

void TickLoop::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) step();
}

Clock::Time TickLoop::lead() const {
  return std::clamp<Clock::Time>(rate_.time_of(1) / 2, kShortestLead, kLongestLead);
}

Clock::Time TickLoop::time_to_prepare() const { return rate_.time_of(next_) - lead() - preparation_; }

void TickLoop::step() {
  if (time_to_prepare() - clock_.now() > kLongestLead) return idle();
  clock_.sleep_until(time_to_prepare());
  skip_to_present();

  const Broadcast& broadcast = *exchange_.claim(next_);
  const Clock::Time started = clock_.now();
  const ProgramTime shown = prepare(broadcast, next_);
  const Clock::Time usual = std::exchange(preparation_, clock_.now() - started);
  const Clock::Time deadline = rate_.time_of(next_);
  clock_.wake_at(deadline);

  // After a stall the prepared frame is stale, so the present one is made in its place, though never twice in a row.
  // A frame that is late only because there is too much to do is sent, since the next would be just as late.
  const Clock::Time now = clock_.now();
  const Clock::Time expected = std::max(deadline, started + std::min(preparation_, 2 * usual));
  catching_up_ =
      !catching_up_ && now - expected >= rate_.time_of(1) && broadcast.routing->posing->discard_for(rate_.tick_at(now));
  if (catching_up_) return;

  stats_.last_sent.store(next_, std::memory_order_release);  // First, so that no client has a later tick than this.
  const Sending sending{next_++, shown.show_time(), clock_, udp_, stats_};
  send(*broadcast.routing, sending);
  stats_.lateness.record(now - deadline);
  const Clock::Time work = preparation_ + (clock_.now() - now);
  stats_.work.record(work + send_rest(*broadcast.routing, sending));
}

void TickLoop::idle() {
  clock_.sleep_until(clock_.now() + kLongestLead);
  for (const Routing::Route& route : exchange_.claim(next_ - 1)->routing->other_routes) route.outlet->idle(clock_);
}

void TickLoop::skip_to_present() {
  const Tick present = rate_.tick_at(clock_.now());
  if (present <= next_) return;
  stats_.late_ticks += static_cast<std::uint64_t>(present - next_);
  next_ = present;
}

ProgramTime TickLoop::prepare(const Broadcast& broadcast, Tick tick) {
  const TickPlan::Step& step = broadcast.tick_plan->step_at(tick);
  const ProgramTime now(tick, step.clock);
  broadcast.routing->posing->prepare(tick, step, now, {now.time, &step.programs, tapes_.write(tick, lead())}, scratch_);
  return now;
}

void TickLoop::send(const Routing& routing, const Sending& sending) {
  for (const auto& [outlet, feeds] : routing.datagram_routes) outlet->send(*feeds, sending);
  udp_.flush();
  for (const auto& [outlet, feeds] : routing.other_routes) outlet->send(*feeds, sending);
}

Clock::Time TickLoop::send_rest(const Routing& routing, const Sending& sending) {
  const auto has_more = [](const Routing::Route& route) { return route.outlet->has_more(); };
  const Clock::Time latest = time_to_prepare() + lead() / 2;  // The other half is kept for the next tick's own delays.
  Clock::Time awake{};
  while (std::ranges::any_of(routing.other_routes, has_more)) {
    const bool has_time = clock_.now() + kPauseInSending < latest;
    if (has_time) clock_.sleep_until(clock_.now() + kPauseInSending);
    const Clock::Time woken = clock_.now();
    for (const auto& [outlet, feeds] : routing.other_routes) {
      if (outlet->has_more()) has_time ? outlet->send_more(*feeds, sending) : outlet->end_sending(*feeds, sending);
    }
    awake += clock_.now() - woken;
  }
  return awake;
}

}  // namespace mocapd
