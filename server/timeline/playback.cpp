#include "timeline/playback.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "motion/channels.hpp"
#include "support/error.hpp"
#include "timeline/spot_transfer.hpp"

namespace mocapd {
namespace {

/// Real-time safe.
void strike(const Capture& rig, HeldPose held, Pose& pose) {
  for (JointIndex joint = 0; joint < pose.size(); ++joint) {
    pose.set(joint, held == HeldPose::TPose ? rig.humanoid->t_pose[joint] : Transform{rig.skeleton()[joint].offset});
  }
}

}  // namespace

Playback::Playback(TimelinePointer timeline, const Placement& home, TickRate rate, Tick tick, bool paused)
    : run_(std::move(timeline), home, 0), home_(home), rate_(rate), anchor_tick_(tick), paused_(paused) {}

double Playback::seconds_at(Tick tick) const {
  return anchor_seconds_ + (paused_ ? 0 : speed_ * rate_.seconds_in(std::max<Tick>(tick - anchor_tick_, 0)));
}

bool Playback::in_interlude(Tick tick) const {
  return interlude_ && seconds_at(tick) + kBoundarySlack < interlude_->seconds_left();
}

Shown Playback::playlist_at(Tick tick) const {
  return {run_, std::max(seconds_at(tick) - (interlude_ ? interlude_->seconds_left() : 0), 0.0)};
}

Shown Playback::shown_at(Tick tick) const {
  return in_interlude(tick) ? Shown{*interlude_, seconds_at(tick)} : playlist_at(tick);
}

Progress Playback::progress_at(Tick tick) const {
  const Moment moment = run_.moment_after(playlist_at(tick).seconds);
  Progress progress{run_.pass_of(moment), moment.playhead};
  if (in_interlude(tick)) {
    progress.item = interlude_->timeline()->playlist().items.data();
  } else {
    const std::vector<Item>& items = timeline().playlist().items;
    if (!items.empty()) progress.item = &items[timeline().play(timeline().play_at(moment)).item];
    if (moment.finished) progress.state = PlayState::Finished;
    progress.waiting = moment.waiting;
    progress.finished = moment.finished;
  }
  if (paused_) progress.state = PlayState::Paused;
  return progress;
}

void Playback::evaluate(Tick tick, Figure& figure) const {
  const Shown shown = shown_at(tick);
  shown.run.evaluate(shown.seconds, figure);
  if (held_ == HeldPose::None) return;
  strike(timeline().rig(), held_, figure.pose);
  figure.origin = Ground(0);
  figure.contacts = 0;
}

std::vector<Ground> Playback::path_at(Tick tick, std::span<const double> playheads) const {
  return run_.path_after(playlist_at(tick).seconds, playheads);
}

Bookmark Playback::bookmark_at(Tick tick) const {
  Moment moment = run_.moment_after(playlist_at(tick).seconds);
  if (timeline().items().empty()) return {.footing = run_.footing_at(moment)};
  const TimedItem& item = timeline().items()[timeline().play(timeline().play_at(moment)).item];
  const double seconds = moment.finished ? 0 : std::max(moment.playhead - item.start, 0.0);
  moment.playhead -= seconds;
  moment.entrance = Entrance::Seam;
  return {item.id, run_.pass_of(moment), moment.finished, run_.footing_at(moment), seconds, !moment.waiting};
}

void Playback::add_channels(Skeleton& skeleton) const {
  timeline().add_channels(skeleton, home_);
  run_.add_channels(skeleton);
  if (interlude_) interlude_->add_channels(skeleton);
  for (JointIndex joint = 0; held_ == HeldPose::TPose && joint < skeleton.size(); ++joint) {
    const Transform posed = timeline().rig().humanoid->t_pose[joint];
    if (angle_between(posed.rotation, kNoRotation) > 1e-6F) gain_channels(skeleton[joint], kRotationChannels);
    if (glm::distance(posed.position, skeleton[joint].offset) > 1e-6F)
      gain_channels(skeleton[joint], kPositionChannels);
  }
}

Playback Playback::anchored(Tick tick, double seconds, bool paused) const {
  Playback next = *this;
  next.anchor_tick_ = tick;
  next.anchor_seconds_ = seconds;
  next.paused_ = paused;
  return next;
}

Playback Playback::starting(Tick tick, Run run) const {
  Playback next = anchored(tick, 0, paused_);
  next.run_ = std::move(run);
  next.interlude_.reset();
  return next;
}

Playback Playback::with_playlist_run(Tick tick, Run run) const {
  if (!in_interlude(tick)) return starting(tick, std::move(run));
  Playback next = *this;
  next.run_ = std::move(run);
  return next;
}

Playback Playback::jumped() const {
  Playback next = *this;
  next.held_ = HeldPose::None;
  ++next.jumps_;
  return next;
}

Playback Playback::cued(std::optional<double> blend) const {
  Playback next = *this;
  ++next.cues_;
  if (blend && *blend < Blend::kShortestSeconds) ++next.jumps_;
  return next;
}

Playback Playback::played(Tick tick) const {
  const bool is_over = !in_interlude(tick) && run_.moment_after(playlist_at(tick).seconds).finished;
  if (is_over && timeline().duration() > 0) return stopped(tick).anchored(tick, 0, false);
  return paused_ ? posed(tick, HeldPose::None).anchored(tick, anchor_seconds_, false) : *this;
}

Playback Playback::paused(Tick tick) const { return anchored(tick, seconds_at(tick), true); }

Playback Playback::at_speed(Tick tick, double speed) const {
  Playback next = anchored(tick, seconds_at(tick), paused_);
  next.speed_ = speed;
  return next;
}

Playback Playback::stopped(Tick tick) const { return sought(tick, 0).paused(tick).cued(std::nullopt); }

Playback Playback::sought(Tick tick, double seconds) const {
  constexpr double kSlack = 1e-6;
  if (seconds < 0 || seconds > timeline().duration() + kSlack) {
    throw InputError(
        Fault::OutOfRange,
        fmt::format("{} is outside the playlist, which runs from 0 to {:.7g} s", seconds, timeline().duration()),
        "time");
  }
  return starting(tick, Run(run_.timeline(), home_, seconds)).jumped();
}

Playback Playback::stepped(Tick tick, Tick ticks) const {
  double seconds = seconds_at(tick);
  const Shown playlist = playlist_at(tick);
  if (ticks < 0 && run_.moment_after(playlist.seconds).finished) seconds -= playlist.seconds - run_.seconds_left();
  seconds += rate_.seconds_in(ticks);
  const Playback next = seconds >= 0 || interlude_ ? anchored(tick, std::max(seconds, 0.0), true)
                                                   : starting(tick, run_.rewound(-seconds)).paused(tick);
  return ticks == 1 && held_ == HeldPose::None ? next : next.jumped();
}

Playback Playback::posed(Tick tick, HeldPose pose) const {
  if (pose == held_) return *this;
  Playback next = paused(tick).jumped();
  next.held_ = pose;
  return next;
}

Playback Playback::moved(const Placement& move, const Placement& home) const {
  Playback next = *this;
  next.run_ = run_.moved(move);
  if (interlude_) next.interlude_ = interlude_->moved(move);
  next.home_ = home;
  ++next.jumps_;
  return next;
}

Playback Playback::resumed(Tick tick, const Bookmark& bookmark) const {
  const std::span<const TimedItem> items = timeline().items();
  const auto item = std::ranges::find(items, bookmark.item, &TimedItem::id);
  if (item == items.end() && !items.empty()) return *this;
  Spot spot = start_of_item(
      timeline(), bookmark.finished ? items.size() : static_cast<std::size_t>(item - items.begin()), bookmark.pass);
  spot.entrance = Entrance::Seam;
  spot.released = bookmark.released;
  return starting(tick, Run(run_.timeline(), spot, bookmark.footing)).anchored(tick, bookmark.seconds, paused_);
}

Playback Playback::replaced(Tick tick, TimelinePointer timeline, const Placement& home) const {
  Playback next = starting(tick, Run::entering(std::move(timeline), {}, shown_at(tick)));
  next.home_ = home;
  return next;
}

Playback Playback::edited(Tick tick, TimelinePointer timeline, const Placement& home) const {
  const Shown shown = playlist_at(tick);
  const auto [spot, is_same_motion] = transfer(this->timeline(), run_.spot_after(shown.seconds), *timeline);
  Playback next = with_playlist_run(tick, is_same_motion ? Run::continuing(std::move(timeline), spot, shown)
                                                         : Run::entering(std::move(timeline), spot, shown));
  next.home_ = home;
  return next;
}

Playback Playback::cut_to(Tick tick, std::size_t item, std::optional<double> blend) const {
  const Spot spot = start_of_item(timeline(), item, progress_at(tick).pass);
  const Playback next = starting(tick, Run::entering(run_.timeline(), spot, shown_at(tick), blend));
  return spot.seconds > 0 ? next : next.cued(blend);
}

Playback Playback::interrupted(Tick tick, TimelinePointer interlude, std::optional<double> blend) const {
  Run detour = Run::entering(std::move(interlude), {}, shown_at(tick), blend);
  Spot resume = run_.spot_after(playlist_at(tick).seconds);
  resume.entrance = Entrance::Bare;
  const std::optional<double> back = blend && *blend >= Blend::kShortestSeconds ? blend : std::nullopt;
  Playback next = starting(tick, Run::entering(run_.timeline(), resume, {detour, detour.seconds_left(), true}, back));
  next.interlude_ = std::move(detour);
  return next.cued(blend);
}

Playback Playback::skipped(Tick tick) const {
  const Spot spot = run_.spot_after(playlist_at(tick).seconds);
  if (in_interlude(tick)) return starting(tick, Run::entering(run_.timeline(), spot, shown_at(tick)));
  if (run_.moment_after(playlist_at(tick).seconds).finished) return *this;
  return cut_to(tick, timeline().play(spot.play).item + 1, std::nullopt);
}

Playback Playback::released(Tick tick) const {
  if (timeline().items().empty()) return *this;
  const Shown shown = playlist_at(tick);
  Spot spot = run_.spot_after(shown.seconds);
  const TimedItem& item = timeline().items()[timeline().play(spot.play).item];
  spot.play = item.first_play + item.plays - 1;
  spot.released = true;
  return with_playlist_run(tick, Run::continuing(run_.timeline(), spot, shown));
}

}  // namespace mocapd
