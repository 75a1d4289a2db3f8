#include "stream/tick_loop.hpp"

namespace mocapd {
namespace {

/// At slow rates a tick is prepared no sooner than this, so that edits and replies need not wait a whole period.
constexpr std::chrono::milliseconds kLongestLead(20);

}  // namespace

void TickLoop::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) step();
}

void TickLoop::step() {
  if (rate_.time_of(next_) - clock_.now() > kLongestLead) return idle();
  skip_to_present();

  const Show& show = exchange_.claim(next_);
  prepare(show, next_);
  const Clock::Time deadline = rate_.time_of(next_);
  clock_.wake_at(deadline);

  // After a stall the prepared frame is stale, so the present one is made in its place. That is tried only once in a
  // row, or a server with more work than it has time for would never send anything.
  const Clock::Time now = clock_.now();
  catching_up_ = !catching_up_ && rate_.tick_at(now) > next_;
  if (catching_up_) return;

  send(*show.routing);
  stats_.lateness.record(now - deadline);
  stats_.last_sent.store(next_++, std::memory_order_relaxed);
}

void TickLoop::idle() {
  clock_.sleep_until(std::min(clock_.now() + kLongestLead, rate_.time_of(next_) - kLongestLead));
  for (const Routing::TcpRoute& route : exchange_.claim(next_ - 1).routing->tcp) route.outlet->flush(clock_.now());
}

void TickLoop::skip_to_present() {
  const Tick present = rate_.tick_at(clock_.now());
  if (present <= next_) return;
  stats_.late_ticks.fetch_add(static_cast<std::uint64_t>(present - next_), std::memory_order_relaxed);
  next_ = present;
}

void TickLoop::prepare(const Show& show, Tick tick) {
  for (const Routing::Watched& watched : show.routing->watched) {
    watched.puppet->pose(*(*show.cast)[watched.cast_index]->playback, tick);
    for (const Routing::Encoding& encoding : watched.encodings) {
      encoding.view->encode(*watched.puppet, tick, encoding.for_udp);
    }
  }
}

void TickLoop::send(const Routing& routing) {
  for (const Routing::UdpRoute& route : routing.udp) {
    for (const std::shared_ptr<Feed>& feed : *route.feeds) {
      if (feed->needs_description.exchange(false, std::memory_order_relaxed)) {
        udp_.add(route.peer, feed->view->description_datagrams(), false);
      }
      udp_.add(route.peer, feed->view->frame_datagrams(), true);
    }
  }
  std::size_t dropped = udp_.flush();
  for (const Routing::TcpRoute& route : routing.tcp) dropped += route.outlet->send_frames(*route.feeds, clock_.now());
  stats_.dropped_frames.fetch_add(dropped, std::memory_order_relaxed);

  for (const Routing::Watched& watched : routing.watched) {
    for (const Routing::Encoding& encoding : watched.encodings) encoding.view->mark_sent();
  }
}

}  // namespace mocapd
