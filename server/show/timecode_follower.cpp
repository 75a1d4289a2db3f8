#include "show/timecode_follower.hpp"

#include <algorithm>

#include "support/log.hpp"

namespace mocapd {
namespace {

constexpr double kFramesToSlew = 1.5;      ///< A running clock that is further off jumps.
constexpr double kFramesAtAStart = 0.25;   ///< The same for one that starts or stops.
constexpr Seconds kTimeToSlew = 0.3_s;     ///< An error shrinks by a factor of e in this time.
constexpr Seconds kTimeToLock = 0.5_s;     ///< A source that is no further off has not been moved.
constexpr Seconds kLongestOverrun = 10_s;  ///< Going back further is a jump, however long the clock ran on.
constexpr double kMostSlew = 0.05;         ///< Of the speed.
// Each correction is a change to the stage, so there are no more of them than it takes.
constexpr double kLeastChangeOfSpeed = 5e-4;
constexpr Seconds kTimeBetweenSlews = 0.09_s;

}  // namespace

TimecodeFollower::TimecodeFollower(const TimecodeConfig& config, StageEditor& editor, const Broadcaster& broadcaster)
    : config_(config),
      editor_(editor),
      broadcaster_(broadcaster),
      rate_(broadcaster.context().rate),
      started_(broadcaster.clock().now()),
      chaser_(config.format, config.freewheel) {}

void TimecodeFollower::hear(const TimecodeReading& reading) {
  const TimecodeFormat& format = config_.format;
  if (reading.labels_a_second != format.labels_a_second()) {
    return note_problem(
        fmt::format("it has {} frames a second, and show.timecode.rate is {}", reading.labels_a_second, format.rate));
  }
  if (!format.has(reading.label)) return note_problem("it has a label that does not exist");
  const bool is_counted_otherwise = reading.label.is_drop_frame != format.is_drop_frame;
  note_problem(is_counted_otherwise ? fmt::format("it is {}drop frame, so times that are written as timecode will be "
                                                  "off; set show.timecode.drop_frame to {}",
                                                  format.is_drop_frame ? "not " : "", !format.is_drop_frame)
                                    : "");
  const std::scoped_lock lock(mutex_);
  received_ = reading.label;
  chaser_.hear(reading, broadcaster_.clock().now());
}

void TimecodeFollower::note_problem(const std::string& problem) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(problem_, problem) != problem && !problem.empty()) log::warning("timecode: {}", problem);
}

TimecodeStatus TimecodeFollower::status() const {
  const Tick tick = broadcaster_.open_tick();
  const TimecodeEstimate source = estimate_for(tick);
  const std::optional<ShowClock> clock = editor_.plan()->state_at(tick).clock();
  std::optional<Seconds> error;
  if (clock && clock->is_chasing && source.is_running()) {
    error = *source.time - rate_.seconds_in(clock->signed_time_at(tick));
  }
  const std::scoped_lock lock(mutex_);
  return {source.lock, received_, error, problem_};
}

void TimecodeFollower::steer(const std::stop_token& stop) {
  const Tick open = broadcaster_.open_tick();
  const std::shared_ptr<const Plan> plan = editor_.plan();
  const std::optional<ShowState>& show = plan->state_at(open).show;
  const TimecodeEstimate source = estimate_for(open);
  if (source.is_running() || !show || !show->follows_timecode) stood_at_.reset();
  if (!show || !show->follows_timecode) return;

  // The change may land on a later tick than the open one, so it is worked out again for its own.
  const auto correct = [&](StageDraft& draft) {
    TimecodeEstimate then = source;
    if (then.time) *then.time += then.speed * rate_.seconds_between(open, draft.tick());
    ShowDraft& chased = draft.show();
    const std::optional<Correction> correction = correction_for(chased.show().clock, draft.tick(), then);
    if (!correction || !chased.show().follows_timecode) return;
    chased.chase(correction->speed);
    if (correction->jump && correction->is_rejoining) chased.rejoin(*correction->jump);
    if (correction->jump && !correction->is_rejoining) chased.locate(*correction->jump);
  };
  if (correction_for(show->clock, open, source)) editor_.make({.edit = correct, .must_be_saved = false, .stop = stop});
  if (source.is_running()) {
    lead_ = *source.time - rate_.seconds_in(open);
  } else {
    stood_at_ = source.time;
  }
}

TimecodeEstimate TimecodeFollower::estimate_for(Tick tick) const {
  const Seconds now = broadcaster_.clock().now();
  std::unique_lock lock(mutex_);
  TimecodeEstimate estimate = chaser_.estimate(now);
  lock.unlock();
  if (estimate.time) *estimate.time += config_.offset + estimate.speed * (rate_.seconds_in(tick) - now);
  return estimate;
}

bool TimecodeFollower::has_gone_on(const ShowClock& clock, Tick tick, Seconds time) const {
  if (clock.is_chasing && !lead_) return true;  // The server has restarted.
  if (lead_ && std::chrono::abs(time - rate_.seconds_in(tick) - *lead_) < kTimeToLock) return true;
  // A source that stops by falling silent is left behind by a clock that runs on.
  const Seconds ahead = time - rate_.seconds_in(clock.signed_time_at(tick));
  const Seconds overrun = lead_ && !clock.is_running ? std::min(config_.freewheel, kLongestOverrun) : 0_s;
  return ahead < kTimeToLock && ahead > -kTimeToLock - overrun;
}

std::optional<TimecodeFollower::Correction> TimecodeFollower::correction_for(const ShowClock& clock, Tick tick,
                                                                             const TimecodeEstimate& source) const {
  if (!source.time) {
    // A show that was chasing when the server went down runs on, as through any gap.
    const bool may_yet_come =
        source.lock == TimecodeLock::Waiting && rate_.seconds_in(tick) - started_ < config_.freewheel;
    return clock.is_chasing && !may_yet_come ? std::optional(Correction()) : std::nullopt;
  }
  const Seconds error = *source.time - rate_.seconds_in(clock.signed_time_at(tick));
  const double frames = std::abs(error / config_.format.frame());
  const bool is_far = frames > (clock.is_chasing && source.is_running() ? kFramesToSlew : kFramesAtAStart);
  if (!source.is_running()) {
    // It is followed once, so that the show can be rehearsed by hand while the source stands.
    if (source.time == stood_at_) return std::nullopt;
    return Correction{0, is_far ? source.time : std::nullopt, has_gone_on(clock, tick, *source.time)};
  }
  if (is_far) return Correction{source.speed, source.time, has_gone_on(clock, tick, *source.time)};
  const double speed = source.speed + std::clamp(error / kTimeToSlew, -kMostSlew, kMostSlew);
  const bool can_wait = std::abs(speed - clock.speed) < kLeastChangeOfSpeed ||
                        rate_.seconds_between(clock.anchor_tick, tick) < kTimeBetweenSlews;
  return clock.is_chasing && can_wait ? std::nullopt : std::optional(Correction{speed});
}

}  // namespace mocapd
