#include "timeline/playback.hpp"

#include <utility>

#include <fmt/core.h>

#include "support/error.hpp"

namespace mocapd {

Tick TickRate::tick_at(std::chrono::nanoseconds time) const {
  const auto near = static_cast<Tick>(std::llround(std::chrono::duration<double>(time).count() * hertz_));
  return time_of(near) <= time ? near : near - 1;
}

Playback::Playback(std::shared_ptr<const Timeline> timeline, const Placement& home, TickRate rate, Tick tick,
                   bool paused)
    : timeline_(std::move(timeline)), home_(home), base_(home), rate_(rate), anchor_tick_(tick), paused_(paused) {}

double Playback::seconds_at(Tick tick) const {
  return paused_ ? anchor_seconds_ : anchor_seconds_ + rate_.seconds_in(std::max<Tick>(tick - anchor_tick_, 0));
}

PlayState Playback::state_at(const Moment& moment) const {
  if (paused_) return PlayState::Paused;
  return moment.finished ? PlayState::Finished : PlayState::Playing;
}

Playback Playback::anchored(Tick tick, double seconds, bool paused) const {
  Playback next = *this;
  next.anchor_tick_ = tick;
  next.anchor_seconds_ = seconds;
  next.paused_ = paused;
  return next;
}

Playback Playback::played(Tick tick) const {
  if (moment_at(tick).finished && timeline_->duration() > 0) return stopped(tick).anchored(tick, 0, false);
  return paused_ ? anchored(tick, anchor_seconds_, false) : *this;
}

Playback Playback::paused(Tick tick) const { return anchored(tick, seconds_at(tick), true); }

Playback Playback::stopped(Tick tick) const { return sought(tick, 0).paused(tick); }

Playback Playback::sought(Tick tick, double seconds) const {
  constexpr double kSlack = 1e-6;
  if (seconds < 0 || seconds > timeline_->duration() + kSlack) {
    throw InputError(
        Fault::OutOfRange,
        fmt::format("{} is outside the playlist, which runs from 0 to {:.7g} s", seconds, timeline_->duration()),
        "time");
  }
  Playback next = anchored(tick, seconds, paused_);
  next.base_ = home_;
  ++next.jumps_;
  return next;
}

Playback Playback::continued_with(std::shared_ptr<const Timeline> timeline, const Placement& home, Tick tick) const {
  Figure figure(timeline_->rig().skeleton());
  evaluate(moment_at(tick), figure);

  Playback next = anchored(tick, 0, paused_);
  next.base_ =
      continue_from(stance_of(timeline_->rig(), figure.pose), timeline->entry(), Match::Facing).shifted(figure.origin);
  next.home_ = home;
  next.timeline_ = std::move(timeline);
  return next;
}

}  // namespace mocapd
