#include "timeline/playback/playback.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include <fmt/format.h>

#include "motion/channels.hpp"
#include "support/error.hpp"

namespace mocapd {
namespace {

/// Real-time safe.
void write_held_pose(const Rig& rig, HeldPose held, Pose& pose) {
  for (JointIndex joint = 0; joint < pose.size(); ++joint) {
    pose.set(joint, held == HeldPose::TPose ? rig.humanoid->t_pose[joint] : Transform{rig.skeleton[joint].offset});
  }
  std::ranges::transform(rig.skeleton.curves, pose.curves.begin(), &Curve::rest);
}

}  // namespace

Playback::Playback(TimelinePointer timeline, const Placement& home, TickRate rate, FineTick tick, bool paused)
    : timeline_(std::move(timeline)),
      clock_{.rate = rate, .anchor_tick = tick, .is_paused = paused},
      run_(timeline_, home, 0_s),
      home_(home) {
  set_run(run_, std::nullopt);
}

Playback Playback::unattended(TimelinePointer timeline, const Placement& home, TickRate rate) {
  Playback playback(std::move(timeline), home, rate, 0, false);
  playback.set_run(playback.run_.without_waits(), std::nullopt);
  return playback;
}

bool Playback::in_interlude(FineTick tick) const {
  return interlude_ && seconds_at(tick) + kBoundarySlack < interlude_->seconds_left();
}

TimeInRun Playback::playlist_at(FineTick tick) const {
  if (steering_) return {run_};
  const Seconds seconds = std::max(seconds_at(tick) - (interlude_ ? interlude_->seconds_left() : 0_s), 0_s);
  const auto next = std::ranges::upper_bound(sequels_, seconds + kBoundarySlack, {}, &Sequel::start);
  if (next == sequels_.begin()) return {run_, seconds};
  return {std::prev(next)->run, std::max(seconds - std::prev(next)->start, 0_s)};
}

TimeInRun Playback::shown_at(FineTick tick) const {
  return in_interlude(tick) ? TimeInRun{*interlude_, seconds_at(tick)} : playlist_at(tick);
}

const Playback::Sequel* Playback::coming_sequel(FineTick tick) const {
  if (!timeline().has_marks() || sequels_.empty()) return nullptr;
  const TimeInRun playlist = playlist_at(tick);
  const Run* playing = &run_;
  for (const Sequel& sequel : sequels_) {
    const bool is_next = std::exchange(playing, &sequel.run) == &playlist.run;
    if (is_next && sequel.run.position_after(0_s).pass == playlist.position().pass) return &sequel;
  }
  return nullptr;
}

const Timeline& Playback::timeline_at(FineTick tick) const {
  const Sequel* sequel = coming_sequel(tick);
  return *(sequel ? sequel->run : playlist_at(tick).run).timeline();
}

void Playback::list_unsolved(std::vector<const LiveBlend*>& blends) const {
  const auto add = [&](const Run& run) {
    if (run.blend() != nullptr && !run.blend()->is_solved()) blends.push_back(run.blend());
  };
  add(run_);
  for (const Sequel& sequel : sequels_) add(sequel.run);
  if (interlude_) add(*interlude_);
}

PlaybackStatus Playback::status_at(FineTick tick) const {
  const TimeInRun playlist = playlist_at(tick);
  const TimeInPass moment = playlist.moment();
  PlaybackStatus progress{playlist.run.pass_of(moment), moment.playhead};
  if (in_interlude(tick)) {
    progress.item = interlude_->timeline()->playlist().items.data();
  } else if (!steering_) {
    const Timeline& played = *playlist.run.timeline();
    const std::vector<Item>& items = timeline().playlist().items;
    if (!items.empty()) progress.item = &items[played.play(played.play_at(moment)).item];
    if (moment.finished) progress.state = PlayState::Finished;
    progress.waiting = moment.waiting;
    progress.finished = moment.finished;
  }
  if (clock_.is_paused) progress.state = PlayState::Paused;
  return progress;
}

void Playback::sample(FineTick tick, Figure& figure, const Walk* walk) const {
  if (steering_) {
    (walk ? *walk : *steering_->walk).sample(timeline().rig(), seconds_at(tick), figure);
  } else {
    const TimeInRun shown = shown_at(tick);
    shown.run.sample(shown.seconds, figure);
  }
  if (held_ != HeldPose::None) {
    write_held_pose(timeline().rig(), held_, figure.pose);
    figure.origin = GroundPoint(0);
    figure.contacts = 0;
  }
}

Seconds Playback::time_to_next_run(FineTick tick) const {
  const Seconds played = seconds_at(tick) - (interlude_ ? interlude_->seconds_left() : 0_s);
  if (in_interlude(tick)) return -played;
  const auto next = std::ranges::upper_bound(sequels_, std::max(played, 0_s) + kBoundarySlack, {}, &Sequel::start);
  return next == sequels_.end() ? kForever : next->start - played;
}

bool Playback::locate(FineTick tick, Passage& passage) const {
  if (steering_ || held_ != HeldPose::None) return false;
  const TimeInRun shown = shown_at(tick);
  const auto sequel = std::ranges::find(sequels_, &shown.run, [](const Sequel& one) { return &one.run; });
  const Seconds lasts = std::min(shown.run.locate(shown.seconds, passage.run), time_to_next_run(tick));
  passage.from = tick;
  passage.until = passage.run.sampling.heading ? tick : clock_.no_sooner_than(tick, lasts);
  passage.clock = clock_;
  passage.is_interlude = in_interlude(tick);
  passage.playlist_start = interlude_ && !passage.is_interlude ? interlude_->seconds_left() : 0_s;
  passage.run_start = sequel == sequels_.end() ? 0_s : sequel->start;
  passage.status = status_at(tick);
  return true;
}

FineTick Playback::steady_until(FineTick tick) const {
  if (steering_) return kEndOfTime;
  Seconds lasts = time_to_next_run(tick);
  const TimeInRun playlist = playlist_at(tick);
  if (const TimeInPass moment = playlist.moment(); !in_interlude(tick) && !moment.finished) {
    const Timeline& timeline = *playlist.run.timeline();
    const TimedPlay play = timeline.play(timeline.play_at(moment));
    lasts = std::min(lasts, play.start + play.cut->duration() - moment.playhead);
  }
  return clock_.no_sooner_than(tick, lasts);
}

std::vector<GroundPoint> Playback::path_at(FineTick tick, std::span<const Seconds> playheads) const {
  const TimeInRun playlist = playlist_at(tick);
  std::vector<GroundPoint> path = playlist.run.path_after(playlist.seconds, playheads);
  if (const Sequel* sequel = coming_sequel(tick)) {
    const std::vector<GroundPoint> later = sequel->run.path_after(0_s, playheads);
    const Seconds from = sequel->run.moment_after(0_s).playhead;
    for (std::size_t n = 0; n < path.size(); ++n) path[n] = playheads[n] + kBoundarySlack < from ? path[n] : later[n];
  }
  return path;
}

ResumePoint Playback::resume_point_at(FineTick tick) const {
  const TimeInRun playlist = playlist_at(tick);
  const Run& run = playlist.run;
  TimeInPass moment = playlist.moment();
  if (timeline().items().empty()) return {.figure = run.figure_placement(moment)};
  const Timeline& played = *run.timeline();
  const std::size_t index = played.play(played.play_at(moment)).item;
  const TimedItem& item = played.items()[index];
  const Seconds seconds = moment.finished ? 0_s : std::max(moment.playhead - item.start, 0_s);
  moment.playhead -= seconds;
  moment.entrance = Entrance::Seam;
  return {played.playlist().items[index].id,
          run.pass_of(moment),
          moment.finished,
          run.figure_placement(moment),
          seconds,
          !moment.waiting,
          tether_point_};
}

std::optional<InterludePoint> Playback::interlude_point_at(FineTick tick) const {
  if (!in_interlude(tick)) return std::nullopt;
  return InterludePoint{interlude_->timeline()->playlist().items.front(),
                        interlude_->figure_placement(interlude_->moment_after(0_s)), seconds_at(tick),
                        run_.blend_seconds() > 0_s ? run_.blend_seconds() : kUsualLiveBlend};
}

std::optional<InterludePoint> Playback::timed_interlude_at(FineTick tick) const {
  std::optional<InterludePoint> point = interlude_point_at(tick);
  if (!point || !interlude_) return std::nullopt;
  const TimedItem& timed = interlude_->timeline()->items().front();
  point->item.in = timed.in;
  point->item.out = timed.out;
  return point;
}

Seconds Playback::time_left_at(FineTick tick) const {
  if (clock_.is_paused) return 0_s;
  if (steering_)
    return std::max(steering_->walk->start + steering_->walk->arrival - seconds_at(tick), 0_s) / clock_.speed;
  const Seconds of_interlude = in_interlude(tick) ? interlude_->seconds_left() - seconds_at(tick) : 0_s;
  return (of_interlude + timeline_at(tick).duration() - playlist_at(tick).moment().playhead) / clock_.speed;
}

AlignmentPose Playback::alignment_at(FineTick tick) const {
  assert(!steering_);
  const TimeInRun shown = shown_at(tick);
  return shown.run.alignment_after(shown.seconds);
}

void Playback::add_channels(ChannelGains& gains) const {
  timeline().add_channels(gains, home_);
  run_.add_channels(gains);
  for (const Sequel& sequel : sequels_) sequel.run.add_channels(gains);
  if (interlude_) interlude_->add_channels(gains);
  if (steering_) timeline().add_channels_of(*steering_->walk->take, gains);
  for (JointIndex joint = 0; held_ == HeldPose::TPose && joint < gains.skeleton().size(); ++joint) {
    const Transform posed = timeline().shown_rig()->humanoid->t_pose[joint];
    if (angle_between(posed.rotation, kNoRotation) > 1e-6F) gains.gain(joint, kRotationChannels);
    if (glm::distance(posed.position, gains.skeleton()[joint].offset) > 1e-6F) gains.gain(joint, kPositionChannels);
  }
}

void check_seek(const Timeline& timeline, Seconds playhead) {
  constexpr Seconds kSlack = 1e-6_s;
  if (playhead < 0_s || playhead > timeline.duration() + kSlack) {
    throw InputError(Fault::OutOfRange,
                     fmt::format("{} is outside the playlist, which runs from 0 to {:.7g} s", playhead.count(),
                                 timeline.duration().count()),
                     "time");
  }
}

}  // namespace mocapd
