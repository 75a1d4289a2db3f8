#include "timeline/run.hpp"

#include <algorithm>
#include <utility>

namespace mocapd {
namespace {

constexpr double kQuickestLiveBlend = 0.2;

/// An item's own blend is for each side of a seam. A live change never makes a hard cut of its own accord.
double live_blend_for(const Item* item) {
  if (item == nullptr || !item->blend.seconds || item->blend.is_cut()) return LiveBlend::kUsualSeconds;
  return std::clamp(2 * *item->blend.seconds, kQuickestLiveBlend, LiveBlend::kLongestSeconds);
}

Figure figure_of(const Run& run, double seconds) {
  Figure figure(run.timeline()->rig().skeleton());
  run.evaluate(seconds, figure);
  return figure;
}

Placement space_around(const Shown& shown) {
  return Placement().shifted(figure_of(shown.run, shown.seconds).position(shown.run.timeline()->rig()));
}

}  // namespace

Run::Run(std::shared_ptr<const Timeline> timeline, const Placement& base, double seconds)
    : timeline_(std::move(timeline)), base_(base), from_(seconds), wait_(timeline_->wait_from(seconds)) {}

Run::Run(std::shared_ptr<const Timeline> timeline, const Spot& spot)
    : timeline_(std::move(timeline)), passes_before_(spot.pass), entrance_(spot.entrance) {
  const TimedPlay play = timeline_->play(spot.play);
  double start = play.start;
  if (spot.pass > 0 && timeline_->loops()) {  // Every later pass is like the second.
    start += timeline_->duration();
    --passes_before_;
  }
  from_ = start + spot.seconds;
  first_play_ends_ = start + play.cut->duration();
  wait_ = timeline_->wait_from(spot.released && play.waits ? first_play_ends_ : from_);
}

Run::Run(std::shared_ptr<const Timeline> timeline, const Spot& spot, const Footing& footing)
    : Run(std::move(timeline), spot) {
  const Footing own = footing_at(moment_after(0));
  base_ = Placement::taking(own.position, footing.position, footing.yaw - own.yaw);
}

Run Run::entering(std::shared_ptr<const Timeline> timeline, const Spot& spot, const Shown& shown,
                  std::optional<double> blend) {
  Run run(std::move(timeline), spot);
  const Capture& rig = run.timeline_->rig();
  const std::vector<Item>& items = run.timeline_->playlist().items;
  const Item* item = items.empty() ? nullptr : &items[run.timeline_->play(spot.play).item];

  const Figure outgoing = figure_of(shown.run, shown.seconds);
  const Figure incoming = figure_of(run, 0);
  const double facing = turn_between(stance_of(rig, incoming.pose), stance_of(rig, outgoing.pose), Match::Facing);
  const double turn = item != nullptr && spot.seconds == 0 ? to_radians(item->turn) : 0;
  run.base_ = Placement::taking(incoming.position(rig), outgoing.position(rig), facing + turn);
  run.blend_from(shown, blend.value_or(live_blend_for(item)));
  return run;
}

Run Run::continuing(std::shared_ptr<const Timeline> timeline, const Spot& spot, const Shown& shown) {
  Run run(std::move(timeline), spot, shown.run.footing_at(shown.run.moment_after(shown.seconds)));
  Run unblended = shown.run;
  unblended.blending_ = {};
  const Placement space = space_around(shown);
  if (move_alike(run.timeline_->rig(), unblended.motion(shown.seconds, space), run.motion(0, space))) {
    run.blending_ = shown.run.blending_;
    run.blending_.age += shown.seconds;
  } else {
    run.blend_from(shown, LiveBlend::kUsualSeconds);
  }
  return run;
}

void Run::blend_from(const Shown& shown, double seconds) {
  if (seconds < Blend::kShortestSeconds) return;
  const Placement space = space_around(shown);
  blending_ = {std::make_shared<LiveBlend>(timeline_->rig(), shown.run.motion(shown.seconds, space, shown.ends_here),
                                           motion(0, space), seconds),
               space};
}

LiveMotion Run::motion(double seconds, const Placement& space, bool ends_here) const {
  const auto sample = [this, seconds, into = space.inverse(), figure = Figure(timeline_->rig().skeleton())](
                          double after, Pose& pose) mutable {
    evaluate(std::max(seconds + after, 0.0), into, figure);
    pose = figure.pose;
  };
  return {*timeline_->play(timeline_->play_at(moment_after(seconds))).cut->take, sample, ends_here};
}

Moment Run::moment_after(double seconds) const {
  double time = from_ + seconds;
  const bool waiting = wait_ && time + kBoundarySlack >= wait_->start;
  const double laps = waiting ? std::floor((time + kBoundarySlack - wait_->start) / wait_->lap) : 0;
  if (laps > 0) time = std::max(time - laps * wait_->lap, wait_->start);

  Moment moment = timeline_->moment_after(time);
  moment.waiting = waiting;
  moment.lap = static_cast<std::uint64_t>(laps);
  if (time + kBoundarySlack < first_play_ends_) moment.entrance = entrance_;
  if (laps > 0) moment.entrance = Entrance::Lap;
  return moment;
}

void Run::evaluate(double seconds, Figure& figure) const { evaluate(seconds, {}, figure); }

void Run::evaluate(double seconds, const Placement& into, Figure& figure) const {
  const auto& [blend, space, age] = blending_;
  if (!blend || age + seconds >= blend->reach())
    return timeline_->evaluate(moment_after(seconds), into * base_, figure);
  timeline_->evaluate(moment_after(seconds), space.inverse() * base_, figure);
  blend->apply(timeline_->rig(), age + seconds, figure);
  const Placement from_space = into * space * Placement().shifted(std::exchange(figure.origin, Ground(0)));
  figure.stand(timeline_->rig(), from_space);
}

Spot Run::spot_after(double seconds) const {
  const Moment moment = moment_after(seconds);
  const std::size_t index = timeline_->play_at(moment);
  const TimedPlay play = timeline_->play(index);
  return {pass_of(moment), index, std::clamp(moment.playhead - play.start, 0.0, play.cut->duration()), moment.entrance,
          play.waits && !moment.waiting};
}

Footing Run::footing_at(const Moment& moment) const {
  Figure figure(timeline_->rig().skeleton());
  timeline_->evaluate(moment, base_, figure);
  return {figure.position(timeline_->rig()), (base_ * timeline_->placement_at(moment)).yaw()};
}

std::vector<Ground> Run::path_after(double seconds, std::span<const double> playheads) const {
  const Run rebased(timeline_, spot_after(seconds), footing_at(moment_after(seconds)));  // With no laps behind it.
  const std::uint64_t pass = rebased.moment_after(0).pass;
  Figure figure(timeline_->rig().skeleton());
  std::vector<Ground> path;
  for (const double playhead : playheads) {
    timeline_->evaluate({pass, playhead}, rebased.base_, figure);
    path.push_back(figure.position(timeline_->rig()));
  }
  return path;
}

Run Run::rewound(double seconds) const {
  Run run(timeline_, base_, std::max(from_ - seconds, 0.0));
  run.passes_before_ = passes_before_;
  return run;
}

Run Run::moved(const Placement& move) const {
  Run run = *this;
  run.base_ = move * base_;
  run.blending_.space = move * blending_.space;
  return run;
}

void Run::add_channels(Skeleton& skeleton) const {
  timeline_->add_channels(skeleton, base_, blending_.blend && blending_.blend->plans_feet());
}

}  // namespace mocapd
