#include "engine/tick_loop.hpp"

#include <algorithm>

namespace mocapd {
namespace {

// A tick is prepared half a period ahead, within these bounds. The later that is, the sooner an edit shows.
constexpr std::chrono::milliseconds kShortestLead(3);
constexpr std::chrono::milliseconds kLongestLead(20);

}  // namespace

TickLoop::TickLoop(TickRate rate, Clock& clock, BroadcastExchange& exchange, Tapes& tapes, TickStats& stats)
    : rate_(rate),
      clock_(clock),
      exchange_(exchange),
      tapes_(tapes),
      stats_(stats),
      udp_(stats),
      next_(exchange.open_tick()) {
  scratch_.reserve(kMostJoints, kMostCurves);
}

void TickLoop::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) step();
}

Clock::Time TickLoop::lead() const {
  return std::clamp<Clock::Time>(rate_.time_of(1) / 2, kShortestLead, kLongestLead);
}

void TickLoop::step() {
  const Clock::Time time_to_prepare = rate_.time_of(next_) - lead() - preparation_;
  if (time_to_prepare - clock_.now() > kLongestLead) return idle();
  clock_.sleep_until(time_to_prepare);
  skip_to_present();

  const Broadcast& broadcast = *exchange_.claim(next_);
  const Clock::Time started = clock_.now();
  prepare(broadcast, next_);
  const Clock::Time usual = std::exchange(preparation_, clock_.now() - started);
  const Clock::Time deadline = rate_.time_of(next_);
  clock_.wake_at(deadline);

  // After a stall the prepared frame is stale, so the present one is made in its place, though never twice in a row.
  // A frame that is late only because there is too much to do is sent, since the next would be just as late.
  const Clock::Time now = clock_.now();
  const Clock::Time expected = std::max(deadline, started + std::min(preparation_, 2 * usual));
  catching_up_ = !catching_up_ && now - expected >= rate_.time_of(1);
  if (catching_up_) return;

  stats_.last_sent.store(next_, std::memory_order_release);  // First, so that no client has a later tick than this.
  send(broadcast);
  stats_.lateness.record(now - deadline);
  stats_.work.record(preparation_ + (clock_.now() - now));
  ++next_;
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

void TickLoop::prepare(const Broadcast& broadcast, Tick tick) {
  const TickPlan::Step& step = broadcast.tick_plan->step_at(tick);
  const ProgramTime now(tick, step.clock);
  const Surroundings surroundings{now.time, &step.programs, tapes_.write(tick, lead())};
  for (const Routing::Watched& watched : broadcast.routing->watched) {
    const Program* program = step.programs.find(watched.character);
    const bool is_shown = program != nullptr && watched.workspace->fits(*program);
    bool is_posed = false;
    for (const auto& [view, as_datagrams] : watched.encodings) {
      const bool is_due = is_shown && view->is_due(tick);
      if (is_due && !std::exchange(is_posed, true)) watched.workspace->pose(*program, now, surroundings, scratch_);
      view->prepare(is_due ? watched.workspace.get() : nullptr, tick, as_datagrams);
    }
  }
}

void TickLoop::send(const Broadcast& broadcast) {
  const Routing& routing = *broadcast.routing;
  const std::optional<ShowClock>& show = broadcast.tick_plan->step_at(next_).clock;
  const Sending sending{next_, show ? std::optional(show->time_at(next_)) : std::nullopt, clock_, udp_, stats_};
  for (const auto& [outlet, feeds] : routing.datagram_routes) outlet->send(*feeds, sending);
  udp_.flush();
  for (const auto& [outlet, feeds] : routing.other_routes) outlet->send(*feeds, sending);

  for (const Routing::Watched& watched : routing.watched) {
    for (const Routing::Encoding& encoding : watched.encodings) {
      if (encoding.view->has_frame()) encoding.view->mark_sent();
    }
  }
}

}  // namespace mocapd
