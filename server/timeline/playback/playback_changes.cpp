// The methods of Playback that give a changed one.

#include <algorithm>
#include <cassert>
#include <utility>

#include "timeline/playback/playback.hpp"
#include "timeline/playback/position_transfer.hpp"

namespace mocapd {

Playback Playback::anchored(FineTick tick, Seconds seconds, bool paused) const {
  Playback next = *this;
  next.clock_.anchor_tick = tick;
  next.clock_.anchor_seconds = seconds;
  next.clock_.is_paused = paused;
  return next;
}

void Playback::set_run(Run run, const std::optional<GroundPoint>& tether_point) {
  constexpr std::size_t kMostSequels = 32;
  run_ = std::move(run);
  sequels_.clear();
  is_off_course_ = false;
  tether_point_.reset();
  if (timeline().tether()) tether_point_ = tether_point ? *tether_point : run_.start_of_pass(0_s);
  while (sequels_.size() < kMostSequels && !steering_) {
    const Run& last = sequels_.empty() ? run_ : sequels_.back().run;
    auto next = tether_point_ ? last.next_turn_home(*tether_point_) : last.next_reroute(timeline());
    if (!next) break;
    sequels_.push_back({(sequels_.empty() ? 0_s : sequels_.back().start) + next->first, std::move(next->second)});
  }
}

Playback Playback::starting(FineTick tick, Run run, const std::optional<GroundPoint>& tether_point) const {
  Playback next = anchored(tick, 0_s, clock_.is_paused);
  next.steering_.reset();
  next.set_run(std::move(run), tether_point);
  next.interlude_.reset();
  return next;
}

Playback Playback::with_playlist_run(FineTick tick, Run run) const {
  if (!in_interlude(tick) && !steering_) return starting(tick, std::move(run), tether_point_);
  Playback next = *this;
  next.set_run(std::move(run), tether_point_);
  return next;
}

Playback Playback::with_timeline(TimelinePointer timeline, const Placement& home) const {
  Playback next = *this;
  next.timeline_ = std::move(timeline);
  next.home_ = home;
  return next;
}

Playback Playback::jumped() const {
  Playback next = *this;
  next.held_ = HeldPose::None;
  ++next.jumps_;
  return next;
}

Playback Playback::cued(std::optional<Seconds> blend) const {
  Playback next = *this;
  ++next.cues_;
  if (blend && *blend < Blend::kShortestSeconds) ++next.jumps_;
  return next;
}

Playback Playback::played(FineTick tick) const {
  const bool is_over = !in_interlude(tick) && !steering_ && playlist_at(tick).moment().finished;
  if (is_over && timeline().duration() > 0_s) return stopped(tick).anchored(tick, 0_s, false);
  return clock_.is_paused ? posed(tick, HeldPose::None).anchored(tick, clock_.anchor_seconds, false) : *this;
}

Playback Playback::paused(FineTick tick) const { return anchored(tick, seconds_at(tick), true); }

Playback Playback::at_speed(FineTick tick, double speed) const {
  assert(speed >= kSlowest && speed <= kFastest);
  Playback next = anchored(tick, seconds_at(tick), clock_.is_paused);
  next.clock_.speed = speed;
  return next;
}

Playback Playback::suspended(FineTick tick, const std::optional<Suspension>& suspension) const {
  assert(!suspension || suspension->from <= suspension->until);
  Playback next = anchored(tick, seconds_at(tick), clock_.is_paused);
  next.clock_.suspension = suspension;
  return next;
}

Playback Playback::stopped(FineTick tick) const { return sought(tick, 0_s).paused(tick).cued(std::nullopt); }

Playback Playback::sought(FineTick tick, Seconds seconds) const {
  check_seek(timeline(), seconds);
  return starting(tick, Run(timeline_, home_, seconds), std::nullopt).jumped();
}

Playback Playback::stepped(FineTick tick, Tick ticks) const {
  if (clock_.suspension && clock_.suspension->from <= tick && tick < clock_.suspension->until)
    return ticks == 1 ? paused(tick) : paused(tick).jumped();
  Seconds seconds = seconds_at(tick);
  const TimeInRun playlist = playlist_at(tick);
  if (ticks < 0 && !steering_ && playlist.moment().finished) seconds -= playlist.seconds - playlist.run.seconds_left();
  seconds += clock_.rate.seconds_in(ticks);
  const Playback next = seconds >= 0_s || interlude_ || steering_
                            ? anchored(tick, std::max(seconds, 0_s), true)
                            : starting(tick, run_.rewound(-seconds), tether_point_).paused(tick);
  return ticks == 1 && held_ == HeldPose::None ? next : next.jumped();
}

Playback Playback::posed(FineTick tick, HeldPose pose) const {
  assert(pose != HeldPose::TPose || timeline().rig().humanoid);
  if (pose == held_) return *this;
  Playback next = paused(tick).jumped();
  next.held_ = pose;
  return next;
}

Playback Playback::carried(const Placement& move) const {
  Playback next = *this;
  next.run_ = run_.moved(move);
  for (Sequel& sequel : next.sequels_) sequel.run = sequel.run.moved(move);
  if (tether_point_) next.tether_point_ = move * *tether_point_;
  if (interlude_) next.interlude_ = std::make_shared<const Run>(interlude_->moved(move));
  if (steering_) next.steering_.emplace(steering_->kind, std::make_shared<const Walk>(steering_->walk->moved(move)));
  next.is_off_course_ = timeline().has_marks() || (steering_ && !steering_->is_live());
  return next;
}

Playback Playback::rerouted(FineTick tick) const {
  if (!is_off_course_) return *this;
  if (steering_ && !steering_->is_live()) return steered_again(tick);
  const TimeInRun playlist = playlist_at(tick);
  return with_playlist_run(tick, Run::continuing(playlist.run.timeline(), playlist.position(), playlist));
}

Playback Playback::moved(const Placement& move, TimelinePointer timeline, const Placement& home) const {
  Playback next = carried(move).with_timeline(std::move(timeline), home);
  ++next.jumps_;
  return next;
}

Playback Playback::resumed(FineTick tick, const ResumePoint& point) const {
  const std::size_t items = timeline().items().size();
  const std::optional<std::size_t> item = timeline().find_item(point.item);
  if (!item && items > 0) return *this;
  TimeInPlay position = start_of_item(timeline(), point.finished ? items : item.value_or(0), point.pass);
  position.entrance = Entrance::Seam;
  position.released = point.released;
  return starting(tick, Run(timeline_, position, point.figure), point.tether_point)
      .anchored(tick, point.seconds, clock_.is_paused);
}

Playback Playback::resumed(FineTick tick, TimelinePointer interlude, const InterludePoint& point) const {
  Run detour(std::move(interlude), TimeInPlay(), point.figure);
  Run back = Run::returning(playlist_at(tick), {detour, detour.seconds_left(), true}, point.blend_back);
  Playback next = starting(tick, std::move(back), tether_point_).anchored(tick, point.seconds, clock_.is_paused);
  next.interlude_ = std::make_shared<const Run>(std::move(detour));
  return next;
}

Playback Playback::replaced(FineTick tick, TimelinePointer timeline, const Placement& home) const {
  if (steering_) return with_steering_as_interlude(tick).replaced(tick, std::move(timeline), home);
  Run run = Run::entering(timeline, {}, shown_at(tick), std::nullopt, tether_point_);
  return with_timeline(std::move(timeline), home).starting(tick, std::move(run), tether_point_);
}

Playback Playback::edited(FineTick tick, TimelinePointer timeline, const Placement& home) const {
  const TimeInRun shown = playlist_at(tick);
  const auto [position, is_same_motion] = transfer(*shown.run.timeline(), shown.position(), *timeline);
  Run run = is_same_motion ? Run::continuing(timeline, position, shown)
                           : Run::entering(timeline, position, shown, std::nullopt, tether_point_);
  return with_timeline(std::move(timeline), home).with_playlist_run(tick, std::move(run));
}

Playback Playback::cut_to(FineTick tick, std::size_t item, std::optional<Seconds> blend) const {
  if (steering_) return with_steering_as_interlude(tick).cut_to(tick, item, blend);
  const TimeInPlay position = start_of_item(timeline(), item, status_at(tick).pass);
  const Playback next =
      starting(tick, Run::entering(timeline_, position, shown_at(tick), blend, tether_point_), tether_point_);
  return position.seconds > 0_s ? next : next.cued(blend);
}

Playback Playback::interrupted(FineTick tick, TimelinePointer interlude, std::optional<Seconds> blend) const {
  if (steering_) return with_steering_as_interlude(tick).interrupted(tick, std::move(interlude), blend);
  Run detour = Run::entering(std::move(interlude), {}, shown_at(tick), blend);
  const TimeInRun playlist = playlist_at(tick);
  TimeInPlay resume = playlist.position();
  resume.entrance = Entrance::Bare;
  const std::optional<Seconds> back = blend && *blend >= Blend::kShortestSeconds ? blend : std::nullopt;
  const TimeInRun end_of_detour{detour, detour.seconds_left(), true};
  Playback next =
      starting(tick, Run::entering(playlist.run.timeline(), resume, end_of_detour, back, tether_point_), tether_point_);
  next.interlude_ = std::make_shared<const Run>(std::move(detour));
  return next.cued(blend);
}

Playback Playback::skipped(FineTick tick) const {
  if (steering_) return with_steering_as_interlude(tick).skipped(tick);
  const TimeInRun playlist = playlist_at(tick);
  const TimeInPlay position = playlist.position();
  if (in_interlude(tick)) {
    return starting(tick, Run::entering(playlist.run.timeline(), position, shown_at(tick), std::nullopt, tether_point_),
                    tether_point_);
  }
  if (playlist.moment().finished) return *this;
  return cut_to(tick, timeline().play(position.play).item + 1, std::nullopt);
}

Playback Playback::released(FineTick tick) const {
  if (timeline().items().empty()) return *this;
  const TimeInRun shown = playlist_at(tick);
  TimeInPlay position = shown.position();
  const TimedItem& item = timeline().items()[timeline().play(position.play).item];
  position.play = item.first_play + item.plays - 1;
  position.released = true;
  return with_playlist_run(tick, Run::continuing(shown.run.timeline(), position, shown));
}

}  // namespace mocapd
