#pragma once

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

 private:
  struct Entry {
    OutputConfig config;
    std::size_t index = 0;         ///< In the stage file.
    std::optional<Output> output;  ///< Absent while it waits.
    std::string problem;           ///< Why it waits, as last logged.
    std::vector<SubscriberId> members;
    bool is_wanted = true;
  };

  // The callers of these have the mutex.

  /// Leaves it waiting if its address is absent.
  void open(Entry& entry);
  void start(Entry& entry);
  void retry(Entry& entry);
  bool is_port_being_freed(const OutputConfig& config) const;

  Broadcaster& broadcaster_;
  std::optional<TimecodeFormat> timecode_;
  std::mutex mutex_;
  std::list<Entry> running_;
  std::list<Entry> prepared_;
  std::optional<Repeater> retries_;  ///< From the first time that one waits.
};

/// What a host name or an interface that this machine lacks now counts as.
enum class AbsentAddresses { AreErrors, AreAwaited };

/// Checks what can be checked of the outputs without sending anything. Throws as Outputs::prepare does.
void check_outputs(const StageConfig& config, const Cast& cast, AbsentAddresses absent);

}  // namespace mocapd
