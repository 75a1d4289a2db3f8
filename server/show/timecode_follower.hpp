#pragma once

#include <mutex>

#include "show/stage_editor.hpp"
#include "timecode/chaser.hpp"

namespace mocapd {

struct TimecodeStatus {
  TimecodeLock lock = TimecodeLock::Waiting;
  std::optional<TimecodeLabel> received;  ///< The latest that exists at the show's rate.
  std::optional<Seconds> error;           ///< How far the clock is behind a source that it chases.
  std::string problem;                    ///< What is wrong with the source, if anything is.
};

/// Keeps a show's clock with its source of timecode. It slews away a small error, and seeks for a large one.
class TimecodeFollower {
 public:
  /// `config` has a source.
  TimecodeFollower(const TimecodeConfig& config, StageEditor& editor, const Broadcaster& broadcaster);

  // Any thread may call these three. They never wait for long.
  /// A label has just arrived.
  void hear(const TimecodeReading& reading);
  /// It lasts until the next good label, and is logged unless it is the one that stands.
  void note_problem(const std::string& problem);
  TimecodeStatus status() const;

  /// Changes the clock if it has to. One thread calls it, every few milliseconds. Throws Cancelled.
  void steer(const std::stop_token& stop);

 private:
  /// What is to be done to the clock on one tick.
  struct Correction {
    double speed = 0;
    std::optional<Seconds> jump;
    bool is_rejoining = false;  ///< The source has not jumped. See ShowDraft::rejoin.
  };

  /// As it will be on a tick, if nothing changes.
  TimecodeEstimate estimate_for(Tick tick) const;
  /// Whether a source that is at `time` has only paused or dropped out, and has not been moved.
  bool has_gone_on(const ShowClock& clock, Tick tick, Seconds time) const;
  std::optional<Correction> correction_for(const ShowClock& clock, Tick tick, const TimecodeEstimate& source) const;

  TimecodeConfig config_;
  StageEditor& editor_;
  const Broadcaster& broadcaster_;
  TickRate rate_;
  Seconds started_;

  // `steer` owns these two.
  std::optional<Seconds> stood_at_;  ///< The source's last stop that the clock was taken to.
  std::optional<Seconds> lead_;      ///< Of the source's time over the server's, when it was last followed.

  mutable std::mutex mutex_;  ///< For the following.
  TimecodeChaser chaser_;
  std::optional<TimecodeLabel> received_;
  std::string problem_;
};

}  // namespace mocapd
