#pragma once

#include <array>
#include <deque>
#include <optional>

#include "timecode/label.hpp"

namespace mocapd {

enum class TimecodeLock {
  Waiting,       ///< The source has not been found yet.
  Locked,        ///< It runs.
  Freewheeling,  ///< It has fallen silent, and is taken to run on.
  Stopped,       ///< It stands still, or has been silent for too long.
};
inline constexpr std::array<std::string_view, 4> kTimecodeLockNames = {"waiting", "locked", "freewheeling", "stopped"};

/// Where the source of timecode is at one moment.
struct TimecodeEstimate {
  TimecodeLock lock = TimecodeLock::Waiting;
  std::optional<Seconds> time;  ///< Show time. A source that stopped by falling silent has none.
  double speed = 0;

  bool is_running() const { return speed > 0; }
};

/// Works out where a source of timecode is, from labels that arrive unevenly and are sometimes wrong.
///
/// It fits a line to the last few seconds of labels. One that is far from the line is left out, unless the next two
/// bear it out: then the source has jumped, and the line starts again. It reads no clock, and one thread uses it at a
/// time. Every `now` is on the caller's clock.
class TimecodeChaser {
 public:
  /// A silent source is taken to run on for `freewheel`.
  TimecodeChaser(const TimecodeFormat& format, Seconds freewheel) : format_(format), freewheel_(freewheel) {}

  /// The format must have the label.
  void hear(const TimecodeReading& reading, Seconds now);

  TimecodeEstimate estimate(Seconds now) const;

 private:
  struct Sample {
    Seconds when{};  ///< On the caller's clock.
    Seconds time{};  ///< Show time.

    Seconds offset() const { return time - when; }
  };

  bool is_running(Seconds now) const { return !samples_.empty() && now - confirmed_at_ <= freewheel_; }
  Seconds predicted(Seconds when) const { return centre_.time + speed_ * (when - centre_.when); }
  bool fits(const Sample& sample) const;

  /// True if the sample repeats the one before it, and so says nothing of when its frame began.
  bool note_repeat(const Sample& sample);
  /// True if it and the strays before it make a run of their own.
  bool note_stray(const Sample& sample);
  void fit_line();

  TimecodeFormat format_;
  Seconds freewheel_;

  std::deque<Sample> samples_;  ///< That the line is fitted to.
  Sample centre_;               ///< A point of the line.
  double speed_ = 1;
  Seconds confirmed_at_{};  ///< When the last of the samples arrived.
  Seconds heard_at_{};      ///< When anything last did.

  std::deque<Sample> strays_;
  std::optional<Sample> latest_;      ///< The first arrival of the latest label.
  std::optional<Seconds> stands_at_;  ///< Where the source last said that it stands, unless it has run since.
};

}  // namespace mocapd
