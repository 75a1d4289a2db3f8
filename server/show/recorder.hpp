#pragma once

#include <condition_variable>
#include <map>

#include "show/events.hpp"
#include "stage/character.hpp"
#include "support/worker_pool.hpp"

namespace mocapd {

/// Records what characters play. A pose is a pure function of a character and a tick, so it works them out again
/// behind the tick thread, which knows nothing of it. Any thread may use it.
class Recorder {
 public:
  static constexpr std::size_t kMostRecordings = 64;

  Recorder(TickRate rate, Events& events, WorkerPool& workers);
  ~Recorder();

  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  // These three give results for the control port, and throw InputError or StorageError.

  /// From `tick`, or the first one after it that has yet to be recorded. The character must have a rig.
  OrderedJson start(const Character& character, const std::filesystem::path& path, Tick tick);

  /// Ends before `tick`, likewise. With `wait`, it returns when the file has been written.
  OrderedJson stop(const std::string& character, Tick tick, bool wait);
  OrderedJson list() const;

  /// Is called for every tick in turn, once it has been sent.
  void record(const Cast& cast, Tick tick);

  /// Ends every recording, and has the workers write them.
  void finish_all();

 private:
  struct Recording;

  void record(const std::shared_ptr<Recording>& recording, const Cast& cast, Tick tick);
  void finish(const std::shared_ptr<Recording>& recording);
  void write(const std::shared_ptr<Recording>& recording);

  TickRate rate_;
  Events& events_;
  WorkerPool& workers_;
  mutable std::mutex mutex_;
  std::condition_variable written_;
  std::map<std::string, std::shared_ptr<Recording>> recordings_;  ///< By character.
  Tick next_tick_ = 0;
  bool is_closed_ = false;
};

}  // namespace mocapd
