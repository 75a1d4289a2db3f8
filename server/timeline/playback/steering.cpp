// Steering, and the methods of Playback that begin and end it.

#include <atomic>
#include <cassert>
#include <utility>

#include "support/error.hpp"
#include "timeline/playback/playback.hpp"

namespace mocapd {
namespace {

std::atomic<std::uint64_t> next_steering_id = 1;

}  // namespace

Steering::Steering(Kind of_kind, std::shared_ptr<const Walk> first_walk)
    : kind(of_kind), walk(std::move(first_walk)), id(next_steering_id++) {}

WalkStart Playback::walk_start_at(FineTick tick) const {
  if (steering_) return steering_->walk->start_at(timeline().rig(), seconds_at(tick));
  const TimeInRun shown = shown_at(tick);
  return shown.run.walk_start_after(shown.seconds);
}

std::optional<SteeringPoint> Playback::steering_point_at(FineTick tick) const {
  if (!steering_) return std::nullopt;
  const Walk& walk = *steering_->walk;
  const Seconds seconds = seconds_at(tick);
  const bool is_on_its_way = !steering_->is_live() && seconds < walk.arrival;
  return SteeringPoint{steering_->kind, walk.waypoint_at(seconds).stance(),
                       is_on_its_way ? walk.mark_from(seconds) : Mark()};
}

Playback Playback::steered(FineTick tick, Steering steering) const {
  const TimeInRun playlist = playlist_at(tick);
  Playback next = anchored(tick, 0_s, clock_.is_paused);
  next.run_ = Run::returning(playlist, playlist, 0_s);
  next.sequels_.clear();
  next.interlude_.reset();
  next.steering_ = std::move(steering);
  return next;
}

Playback Playback::walking(std::shared_ptr<const Walk> walk) const {
  assert(steering_);
  Playback next = *this;
  next.steering_->walk = std::move(walk);
  return next;
}

Playback Playback::steered_again(FineTick tick) const {
  const Walk& walk = *steering_->walk;
  Playback next = *this;
  next.is_off_course_ = false;
  if (seconds_at(tick) >= walk.arrival) return next;
  try {
    Walk again = walk.planner->walk_to(walk_start_at(tick), walk.mark_from(seconds_at(tick)));
    return next.steered(tick, {Steering::Kind::To, std::make_shared<const Walk>(std::move(again))});
  } catch (const InputError&) {
    return next;  // It is now too far from the mark to walk there.
  }
}

Playback Playback::with_steering_as_interlude(FineTick tick) const {
  const Walk& walk = *steering_->walk;
  const std::array takes = {walk.take};
  const Playlist playlist{{Item{.hold = 1_s}}};  // The hold keeps it from being over already.
  Playback next = anchored(tick, 0_s, clock_.is_paused);
  next.interlude_ =
      std::make_shared<const Run>(std::make_shared<const Timeline>(timeline().shown_rig(), playlist, takes),
                                  walk.placement, walk.take_time(seconds_at(tick)));
  next.steering_.reset();
  return next;
}

}  // namespace mocapd
