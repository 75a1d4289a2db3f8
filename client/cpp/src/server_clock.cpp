#include "server_clock.hpp"

#include <algorithm>

namespace mocapd::client {
namespace {

/// An offset that is further out than this is put right at once, since gliding would take too long.
constexpr std::chrono::milliseconds longest_glide{250};

/// How far two clocks may have drifted apart since a bound was set: 100 parts in a million.
/// A bound that has gone unmatched for 20 s may be plain wrong, so from then on it gives way ever faster.
Nanoseconds drift_since(Time then, Time now) {
  using namespace std::chrono_literals;
  const std::int64_t overdue_ms = std::clamp<Nanoseconds>(now - then - 20s, 0s, 24h) / 1ms;
  return (now - then) / 10'000 + Nanoseconds(overdue_ms * overdue_ms);
}

}  // namespace

void Glide::aim_at(Nanoseconds value, Time now) {
  from_ = at(now);
  to_ = value;
  since_ = now;
}

Nanoseconds Glide::at(Time moment) const {
  const Nanoseconds reach = std::max<Nanoseconds>(moment - since_, {}) / slowness;
  return from_ + std::clamp(to_ - from_, -reach, reach);
}

void ServerClock::note_pong(const Pong& pong, Time now) {
  lower_ceiling(pong.received - pong.asked.time_since_epoch(), now);
  raise_floor(pong.sent - now.time_since_epoch(), now);
  aim(now);
}

void ServerClock::note_frame(Nanoseconds due, Time now) {
  raise_floor(due - now.time_since_epoch(), now);
  aim(now);
}

void ServerClock::note_wait(Nanoseconds newest, Time now) {
  const auto second = std::chrono::floor<std::chrono::seconds>(now.time_since_epoch());
  Wait& current = waits_[static_cast<std::size_t>(second.count()) % waits_.size()];
  if (current.second != second) current = {second};
  current.longest = std::max(current.longest, std::min(*server_time(now) - newest, longest_delay_));

  Nanoseconds longest{};
  for (const Wait& wait : waits_) {
    if ((second - wait.second).count() < std::ssize(waits_)) longest = std::max(longest, wait.longest);
  }
  const Nanoseconds delay = std::min(longest + longest / 4, longest_delay_);  // The next wait may be longer still.
  if (!delay_) delay_.emplace(delay);
  delay_->aim_at(delay, now);
}

std::optional<Nanoseconds> ServerClock::server_time(Time moment) const {
  if (!offset_) return std::nullopt;
  return moment.time_since_epoch() + offset_->at(moment);
}

std::optional<Nanoseconds> ServerClock::uncertainty() const {
  if (!ceiling_) return std::nullopt;
  return (ceiling_->offset - floor_->offset) / 2;
}

Nanoseconds ServerClock::playout_delay(Time moment) const { return delay_ ? delay_->at(moment) : Nanoseconds(); }

// Where the bounds cross, a clock has drifted fast or been suspended, and the newer bound is the one to believe.

void ServerClock::raise_floor(Nanoseconds offset, Time now) {
  if (!floor_ || offset > floor_->offset - drift_since(floor_->when, now)) floor_ = {offset, now};
  if (ceiling_) ceiling_->offset = std::max(ceiling_->offset, floor_->offset);
}

void ServerClock::lower_ceiling(Nanoseconds offset, Time now) {
  if (!ceiling_ || offset < ceiling_->offset + drift_since(ceiling_->when, now)) ceiling_ = {offset, now};
  if (floor_) floor_->offset = std::min(floor_->offset, ceiling_->offset);
}

void ServerClock::aim(Time now) {
  const Nanoseconds offset = floor_->offset + uncertainty().value_or(Nanoseconds());
  if (!offset_ || std::chrono::abs(offset - offset_->at(now)) > longest_glide) offset_.emplace(offset);
  offset_->aim_at(offset, now);
}

}  // namespace mocapd::client
