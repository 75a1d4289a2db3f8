#include "timeline/playback/run.hpp"

#include <algorithm>
#include <cassert>
#include <limits>
#include <utility>

namespace mocapd {
namespace {

constexpr Seconds kQuickestLiveBlend = 0.2_s;

/// The most that is added at once to bring a tethered loop back. A blend can step through that much.
constexpr double kSharpestTurnHome = to_radians(90);

/// An item's own blend is for each side of a seam. A live change never makes a hard cut of its own accord.
Seconds live_blend_for(const Item* item) {
  if (item == nullptr || !item->blend.seconds || item->blend.is_cut()) return kUsualLiveBlend;
  return std::clamp(2 * *item->blend.seconds, kQuickestLiveBlend, kLongestLiveBlend);
}

Figure figure_of(const Run& run, Seconds seconds) {
  Figure figure(rest_pose(run.timeline()->rig().skeleton));
  run.sample(seconds, figure);
  return figure;
}

Placement space_around(const TimeInRun& shown) {
  return Placement().shifted(figure_of(shown.run, shown.seconds).position(shown.run.timeline()->rig()));
}

}  // namespace

TimeInPass TimeInRun::moment() const { return run.moment_after(seconds); }
TimeInPlay TimeInRun::position() const { return run.position_after(seconds); }

Run::Run(std::shared_ptr<const Timeline> timeline, const Placement& base, Seconds seconds)
    : timeline_(std::move(timeline)), base_(base), from_(seconds), wait_(timeline_->wait_from(seconds)) {}

Run::Run(std::shared_ptr<const Timeline> timeline, const TimeInPlay& position)
    : timeline_(std::move(timeline)), passes_before_(position.pass), entrance_(position.entrance) {
  const TimedPlay play = timeline_->play(position.play);
  Seconds start = play.start;
  if (position.pass > 0 && timeline_->loops()) {  // Every later pass is like the second.
    start += timeline_->duration();
    --passes_before_;
  }
  from_ = start + position.seconds;
  first_play_ends_ = start + play.cut->duration();
  wait_ = timeline_->wait_from(position.released && play.waits ? first_play_ends_ : from_);
}

Run::Run(std::shared_ptr<const Timeline> timeline, const TimeInPlay& position, const Placement& figure)
    : Run(std::move(timeline), position) {
  const Placement own = figure_placement(moment_after(0_s));
  base_ = Placement::taking(own.shift(), figure.shift(), figure.yaw() - own.yaw());
}

Run Run::entering(std::shared_ptr<const Timeline> timeline, const TimeInPlay& position, const TimeInRun& shown,
                  std::optional<Seconds> blend, const std::optional<GroundPoint>& home) {
  assert(timeline->shown_rig() == shown.run.timeline()->shown_rig());
  Run run(std::move(timeline), position);
  const std::vector<Item>& items = run.timeline_->playlist().items;
  const Item* item = items.empty() ? nullptr : &items[run.timeline_->play(position.play).item];
  const Seconds seconds = blend.value_or(live_blend_for(item));

  const AlignmentPose outgoing = shown.run.alignment_after(shown.seconds);
  const AlignmentPose incoming = run.alignment_after(0_s);
  double turn = turn_between(incoming, outgoing, seconds < Blend::kShortestSeconds ? Match::Facing : Match::Heading);
  if (item != nullptr && position.seconds == 0_s) turn += to_radians(item->turn);
  run.base_ = Placement::taking(incoming.position, outgoing.position, turn);
  if (home) {
    turn += run.turn_home(outgoing.position, *home);
    run.base_ = Placement::taking(incoming.position, outgoing.position, turn);
  }
  run.blend_from(shown, seconds);
  return run;
}

Run Run::continuing(std::shared_ptr<const Timeline> timeline, const TimeInPlay& position, const TimeInRun& shown) {
  Run run(std::move(timeline), position, shown.run.figure_placement(shown.moment()));
  Run unblended = shown.run;
  unblended.blending_ = {};
  if (SeamPoses(run.motion_from({unblended, shown.seconds}, space_around(shown))).are_alike()) {
    run.blending_ = shown.run.blending_;
    run.blending_.age += shown.seconds;
  } else {
    run.blend_from(shown, kUsualLiveBlend);
  }
  return run;
}

Run Run::returning(const TimeInRun& left, const TimeInRun& shown, Seconds blend) {
  TimeInPass moment = left.moment();
  TimeInPlay position = left.position();
  moment.entrance = position.entrance = Entrance::Bare;
  Run run(left.run.timeline_, position, left.run.figure_placement(moment));
  run.blend_from(shown, blend);
  return run;
}

double Run::turn_home(const GroundPoint& pivot, const GroundPoint& home) const {
  const std::optional<Tether>& tether = timeline_->tether();
  if (!tether) return 0;
  return std::clamp(tether->turn_home(pivot, base_ * tether->centre, home), -kSharpestTurnHome, kSharpestTurnHome);
}

std::optional<std::pair<Seconds, Run>> Run::next_turn_home(const GroundPoint& home) const {
  constexpr std::size_t kMostItemsAhead = 64;
  constexpr double kLeastGain = 0.01;  // Metres.
  const std::optional<Tether>& tether = timeline_->tether();
  if (!tether) return std::nullopt;
  const GroundPoint centre = base_ * tether->centre;
  if (glm::distance(centre, home) < tether->leeway + kLeastGain) return std::nullopt;

  const std::span<const TimedItem> items = timeline_->items();
  const TimeInPass now = timeline_->moment_after(from_);
  const std::size_t playing = timeline_->play(timeline_->play_at(now)).item;
  for (std::size_t index = playing + 1; index <= playing + std::min(items.size(), kMostItemsAhead); ++index) {
    const std::uint64_t pass = now.pass + index / items.size();
    const Seconds time = static_cast<double>(pass) * timeline_->duration() + items[index % items.size()].start;
    if (wait_ && time > wait_->start + kBoundarySlack) break;

    const Seconds seconds = time - from_;
    const Placement figure = figure_placement(moment_after(seconds));
    const double turn = turn_home(figure.shift(), home);
    const Placement turned = Placement::taking(figure.shift(), figure.shift(), turn);
    const GroundPoint nearer = turned * centre;
    if (glm::distance(nearer, home) > glm::distance(centre, home) - kLeastGain) continue;

    Run run(timeline_, position_after(seconds), turned * figure);
    run.blend_from({*this, seconds}, kUsualLiveBlend);
    return std::pair(seconds, std::move(run));
  }
  return std::nullopt;
}

void Run::blend_from(const TimeInRun& shown, Seconds seconds) {
  if (seconds < Blend::kShortestSeconds) return;
  const Placement space = space_around(shown);
  const double turn = yaw_between(heading_after(0_s), shown.run.heading_after(shown.seconds));
  // A blend that waits to be solved must not hold another that does, or the chain of them would have no end.
  constexpr Seconds kLookBack = 0.1_s;  // More than it takes to measure a velocity.
  Run outgoing = shown.run;
  if (!outgoing.blending_.lasts_until(shown.seconds - kLookBack)) outgoing.blending_ = {};
  if (outgoing.blend() != nullptr) outgoing.blend()->solved();
  const auto motion = [incoming = *this, outgoing, at = shown.seconds, ends_here = shown.ends_here, space] {
    return incoming.motion_from({outgoing, at, ends_here}, space);
  };
  blending_ = {std::make_shared<LiveBlend>(timeline_->rig(), seconds, motion), space, turn};
  if (BlendPool* pool = BlendPool::in_use()) {
    const BlendPool::Shared shared =
        pool->share(inputs_from({outgoing, shown.seconds, shown.ends_here}), blending_.blend);
    blending_ = {shared.blend, Placement::taking(GroundPoint(0), space.shift(), shared.turn), turn};
  }
}

BlendInputs Run::inputs_from(const TimeInRun& shown) const {
  const Run& outgoing = shown.run;
  const Placement back = outgoing.base_.inverse();
  BlendInputs inputs{.objects = {timeline_->layout(), outgoing.timeline_->layout(), outgoing.blending_.blend},
                     .times = {shown.seconds.count(), shown.ends_here ? 1.0 : 0.0, outgoing.blending_.age.count()},
                     .incoming = back * base_,
                     .earlier_blend = outgoing.blending_.blend ? back * outgoing.blending_.space : Placement(),
                     .outgoing_yaw = outgoing.base_.yaw()};
  for (const Run* run : {this, &outgoing}) {
    const Wait wait = run->wait_.value_or(Wait());
    inputs.times.insert(inputs.times.end(),
                        {run->from_.count(), run->first_play_ends_.count(), static_cast<double>(run->entrance_),
                         wait.start.count(), wait.lap.count()});
  }
  return inputs;
}

SeamMotion Run::motion_from(const TimeInRun& shown, const Placement& space) const {
  const auto take_of = [](const TimeInRun& side) -> const Take& {
    const Timeline& timeline = *side.run.timeline_;
    return *timeline.play(timeline.play_at(side.moment())).cut->take;
  };
  const auto sample = [this, shown, into = space.inverse(), figure = Figure(rest_pose(timeline_->rig().skeleton))](
                          SeamTime time, Pose& pose) mutable {
    const TimeInRun side = time.after ? TimeInRun{*this} : shown;
    side.run.sample(std::max(side.seconds + Seconds(time.seconds), 0_s), into, figure);
    pose = figure.pose;
  };
  return {timeline_->rig(), take_of(shown), take_of({*this}), sample, shown.ends_here ? 0_s : kForever};
}

TimeInPass Run::moment_after(Seconds seconds) const {
  Seconds time = from_ + seconds;
  const bool waiting = wait_ && time + kBoundarySlack >= wait_->start;
  const double laps = waiting ? std::floor((time + kBoundarySlack - wait_->start) / wait_->lap) : 0;
  if (laps > 0) time = std::max(time - laps * wait_->lap, wait_->start);

  TimeInPass moment = timeline_->moment_after(time);
  moment.waiting = waiting;
  moment.lap = static_cast<std::uint64_t>(laps);
  if (time + kBoundarySlack < first_play_ends_) moment.entrance = entrance_;
  if (laps > 0) moment.entrance = Entrance::Lap;
  return moment;
}

Quat Run::heading_after(Seconds seconds) const {
  return base_.rotation() * timeline_->steady_heading_at(moment_after(seconds)) * turn_of_blend(seconds);
}

Quat Run::turn_of_blend(Seconds seconds) const {
  if (!blending_.blend) return kNoRotation;
  return yaw_rotation(blending_.turn * (1 - eased((blending_.age + seconds) / blending_.blend->seconds())));
}

void Run::sample(Seconds seconds, Figure& figure) const { sample(seconds, {}, figure); }

void Run::sample(Seconds seconds, const Placement& into, Figure& figure) const {
  RunPassage passage{.sampling = {.heading = figure.heading}};
  locate(seconds, into, passage);
  passage.sampling.make(figure);
}

Seconds Run::locate(Seconds seconds, const Placement& into, RunPassage& passage) const {
  const auto& [blend, space, turn, age] = blending_;
  const TimeInPass moment = moment_after(seconds);
  passage.from = from_;
  passage.lapped = moment.lap > 0 ? static_cast<double>(moment.lap) * wait_->lap : 0_s;
  passage.lap_start = moment.lap > 0 ? wait_->start : 0_s;
  passage.pass_start = static_cast<double>(moment.pass) * timeline_->duration();
  passage.blend_age = age;
  passage.is_finished = moment.finished;
  passage.playhead = moment.playhead;

  Sampling& sampling = passage.sampling;
  if (!blending_.lasts_until(seconds) || age + seconds >= blend->solved().reach()) {
    return timeline_->locate(moment, into * base_, sampling);
  }
  const Seconds lasts = timeline_->locate(moment, space.inverse() * base_, sampling);
  sampling.live_blend = {&blend->solved(), SeamTime::after_by((age + seconds).count())};
  sampling.live_space = into * space;
  if (sampling.heading) *sampling.heading *= turn_of_blend(seconds);
  return std::min(lasts, blend->solved().reach() - age - seconds);
}

TimeInPlay Run::position_after(Seconds seconds) const {
  const TimeInPass moment = moment_after(seconds);
  const std::size_t index = timeline_->play_at(moment);
  const TimedPlay play = timeline_->play(index);
  return {pass_of(moment), index, std::clamp(moment.playhead - play.start, 0_s, play.cut->duration()), moment.entrance,
          play.waits && !moment.waiting};
}

AlignmentPose Run::alignment_after(Seconds seconds) const {
  const Figure figure = figure_of(*this, seconds);
  AlignmentPose alignment = alignment_of(timeline_->rig(), figure.pose);
  alignment.position += figure.origin;
  if (!alignment.has_facing()) return alignment;
  const Quat heading = yaw_rotation(base_.yaw()) * timeline_->heading_at(moment_after(seconds));
  alignment.to_heading = yaw_between(alignment.facing, heading);
  return alignment;
}

GroundPoint Run::start_of_pass(Seconds seconds) const { return figure_placement({moment_after(seconds).pass}).shift(); }

Placement Run::figure_placement(const TimeInPass& moment) const {
  Figure figure(rest_pose(timeline_->rig().skeleton));
  timeline_->sample(moment, base_, figure);
  return Placement::taking(GroundPoint(0), figure.position(timeline_->rig()), base_.yaw() + timeline_->yaw_at(moment));
}

std::vector<GroundPoint> Run::path_after(Seconds seconds, std::span<const Seconds> playheads) const {
  const Run rebased(timeline_, position_after(seconds),
                    figure_placement(moment_after(seconds)));  // With no laps behind it.
  const std::uint64_t pass = rebased.moment_after(0_s).pass;
  Figure figure(rest_pose(timeline_->rig().skeleton));
  std::vector<GroundPoint> path;
  for (const Seconds playhead : playheads) {
    timeline_->sample({pass, playhead}, rebased.base_, figure);
    path.push_back(figure.position(timeline_->rig()));
  }
  return path;
}

Run Run::rewound(Seconds seconds) const {
  Run run(timeline_, base_, std::max(from_ - seconds, 0_s));
  run.passes_before_ = passes_before_;
  return run;
}

Run Run::without_waits() const {
  Run run = *this;
  run.wait_.reset();
  return run;
}

Run Run::moved(const Placement& move) const {
  Run run = *this;
  run.base_ = move * base_;
  run.blending_.space = move * blending_.space;
  return run;
}

void Run::add_channels(ChannelGains& gains) const {
  timeline_->add_channels(gains, base_, blending_.blend && blending_.blend->extent().plans_limbs);
}

}  // namespace mocapd
