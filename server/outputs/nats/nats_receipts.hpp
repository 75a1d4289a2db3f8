#pragma once

#include <array>
#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <utility>

namespace mocapd {

/// Works out what became of the frames that were handed to a broker. It acknowledges none, but it names the subject of
/// each message that it refuses, before it answers the next ping. So a frame counts as sent once later pings have been
/// answered with no refusal of its subject. Any thread may use it.
class NatsReceipts {
 public:
  using Time = std::chrono::steady_clock::time_point;

  struct Counts {
    std::size_t frames = 0;
    std::size_t bytes = 0;
    std::size_t dropped_frames = 0;
    std::size_t refused_messages = 0;
  };

  /// A refused subject is left alone for this long, so that the broker's log is not flooded.
  static constexpr std::chrono::seconds kRestAfterRefusal{1};

  /// False if the subject has just been refused. The message is then not to be sent, and has been counted.
  bool begin_publishing(const std::string& subject, std::size_t bytes, bool is_frame, Time now);

  /// A message that was not handed over at all.
  void note_unsent(bool is_frame, bool was_refused);
  /// The broker will not take messages on this subject. It may be one that `begin_publishing` was not told of.
  /// Unless it `is_whole`, this goes for every subject that starts with it.
  void note_refusal(const std::string& subject, bool is_whole, Time now);
  void note_pong(Time now);
  /// The frames that are still in doubt count as dropped.
  void note_loss();

  /// What has been settled since the last call.
  Counts take_counts();

 private:
  struct Batch {
    std::size_t frames = 0;
    std::size_t bytes = 0;
  };

  struct Subject {
    /// By how many pongs have come since. The first may answer a ping that went before them, and the library reports
    /// a refusal on a thread of its own, which may lag behind the second.
    std::array<Batch, 3> in_doubt;
    Time rests_until;
  };

  void drop(Subject& subject);

  std::mutex mutex_;
  std::map<std::string, Subject> subjects_;
  Counts settled_;
};

}  // namespace mocapd
