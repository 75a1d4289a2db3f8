#include "timecode/chaser.hpp"

#include <algorithm>
#include <cassert>

namespace mocapd {
namespace {

/// Long enough to average jitter away, and short enough to follow a change of speed.
constexpr Seconds kFittedTime = 4_s;
constexpr std::size_t kMostSamples = 256;
constexpr double kFramesOffTheLine = 1.5;  ///< A label that is further off is a stray.
constexpr std::size_t kStraysInARun = 3;
/// Labels that were held up, and then arrive together, spread further than this.
constexpr double kFramesOfSpreadInARun = 1.2;
constexpr double kFramesInAStop = 3;  ///< A label that is repeated for so long says that the source stands.
/// A pipe of audio delivers about eight times a second, so a shorter silence is no gap.
constexpr Seconds kShortestGap = 0.3_s;
/// Draws the fitted speed towards 1 while there are few samples. It is in seconds squared.
constexpr double kTrustInSpeed = 0.25;
constexpr double kMostSpeedError = 0.1;

}  // namespace

void TimecodeChaser::hear(const TimecodeReading& reading, Seconds now) {
  assert(format_.has(reading.label));
  heard_at_ = now;
  Sample sample{now - reading.age, format_.time_of(reading.label)};
  // A show that runs through midnight can reach labels that would otherwise come before its start.
  const Sample next_day{sample.when, sample.time + format_.day(reading.label.is_drop_frame)};
  if (sample.time < 0_s && is_running(now) && fits(next_day)) sample = next_day;

  if (reading.is_locate) {
    stands_at_ = sample.time;
    return;
  }
  if (note_repeat(sample)) return;
  if (is_running(now) && fits(sample)) {
    samples_.push_back(sample);
  } else if (note_stray(sample)) {
    samples_ = strays_;
  } else {
    return;
  }
  strays_.clear();
  stands_at_.reset();
  confirmed_at_ = now;
  fit_line();
}

TimecodeEstimate TimecodeChaser::estimate(Seconds now) const {
  // A source that says where it is, and then falls silent, has stopped there.
  const bool stands = stands_at_ && now - heard_at_ > kShortestGap;
  if (is_running(now) && !stands) {
    const bool is_in_gap = now - confirmed_at_ > kShortestGap;
    return {is_in_gap ? TimecodeLock::Freewheeling : TimecodeLock::Locked, predicted(now), speed_};
  }
  return {stands_at_ || !samples_.empty() ? TimecodeLock::Stopped : TimecodeLock::Waiting, stands_at_};
}

bool TimecodeChaser::fits(const Sample& sample) const {
  return std::chrono::abs(sample.time - predicted(sample.when)) < kFramesOffTheLine * format_.frame();
}

bool TimecodeChaser::note_repeat(const Sample& sample) {
  if (!latest_ || latest_->time != sample.time) {
    latest_ = sample;
    return false;
  }
  if (sample.when - latest_->when > kFramesInAStop * format_.frame()) {
    stands_at_ = sample.time;
    samples_.clear();
  }
  return true;
}

bool TimecodeChaser::note_stray(const Sample& sample) {
  strays_.push_back(sample);
  if (strays_.size() > kStraysInARun) strays_.pop_front();
  const auto [earliest, latest] = std::ranges::minmax(strays_, {}, &Sample::offset);
  return strays_.size() == kStraysInARun &&
         latest.offset() - earliest.offset() < kFramesOfSpreadInARun * format_.frame();
}

void TimecodeChaser::fit_line() {
  while (samples_.back().when - samples_.front().when > kFittedTime || samples_.size() > kMostSamples) {
    samples_.pop_front();
  }
  const auto count = static_cast<double>(samples_.size());
  centre_ = {};
  for (const Sample& sample : samples_) {
    centre_.when += sample.when / count;
    centre_.time += sample.time / count;
  }
  double spread = kTrustInSpeed;
  double drift = 0;
  for (const Sample& sample : samples_) {
    const double since = (sample.when - centre_.when).count();
    spread += since * since;
    drift += since * (sample.offset() - centre_.offset()).count();
  }
  speed_ = 1 + std::clamp(drift / spread, -kMostSpeedError, kMostSpeedError);
}

}  // namespace mocapd
