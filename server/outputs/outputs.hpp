#pragma once

#include <future>
#include <list>

#include "outputs/output.hpp"
#include "stage/cast.hpp"
#include "stream/broadcaster.hpp"
#include "support/repeater.hpp"

namespace mocapd {

/// A stage's outputs. One whose address is absent waits, and is tried again on a thread of its own.
/// Other threads use it one at a time.
class Outputs {
 public:
  Outputs(Broadcaster& broadcaster, const StageConfig& config);

  /// Opens those of `configs` that are not open yet, but does not start them.
  /// Throws InputError with the entry's path, or std::runtime_error.
  void prepare(const std::vector<OutputConfig>& configs);

  /// Starts what was prepared, and closes what is no longer wanted. The rest are not disturbed.
  void commit();

  /// Closes what was prepared, if it is not to be committed after all.
  void abandon();

 private:
  /// What becomes of a failure to open. An address that is absent is always awaited.
  enum class Failures { AreThrown, AreAwaited };

  struct Entry {
    OutputConfig config;
    std::size_t index = 0;            ///< In the stage file.
    std::optional<Output> output;     ///< Absent while it waits.
    std::string problem;              ///< Why it waits, as last logged.
    std::future<std::string> lookup;  ///< Of its host, while that is under way.
    std::vector<SubscriberId> members;
    bool is_wanted = true;
  };

  // The callers of these have the mutex.

  void retry();
  void open_all(std::list<Entry>& entries, Failures failures);
  /// Leaves it waiting if its address is absent, or has not been found by the deadline.
  void open(Entry& entry, std::chrono::steady_clock::time_point deadline);
  /// Subscribes those that are open and have not been started.
  void start_all(std::list<Entry>& entries);
  bool is_port_being_freed(const OutputConfig& config) const;

  Broadcaster& broadcaster_;
  std::optional<TimecodeFormat> timecode_;
  std::mutex mutex_;
  std::list<Entry> running_;
  std::list<Entry> prepared_;
  std::optional<Repeater> retries_;  ///< From the first time that one waits.
};

/// Throws InputError, with the entry's path, for a character that an output cannot show.
void check_outputs_fit(const StageConfig& config, const Cast& cast);

/// The same, and for whatever would keep an output from opening now. It sends nothing.
void check_outputs(const StageConfig& config, const Cast& cast);

}  // namespace mocapd
