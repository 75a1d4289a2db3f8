#pragma once

#include <list>

#include "stage/cast.hpp"
#include "stream/broadcaster.hpp"

namespace mocapd {

/// What one entry of `outputs` adds to the subscriptions.
struct Output {
  struct Member {
    std::shared_ptr<Outlet> outlet;
    Subscription subscription;
  };

  std::vector<Member> members;
  std::shared_ptr<void> keeper;  ///< Whatever else it needs to keep running.
};

/// A stage's outputs. One thread uses it at a time.
class Outputs {
 public:
  explicit Outputs(Broadcaster& broadcaster) : broadcaster_(broadcaster) {}

  /// Opens those of `configs` that are not open yet, but does not start them.
  /// Throws InputError with the entry's path, or std::runtime_error.
  void prepare(const std::vector<OutputConfig>& configs);

  /// Starts what was prepared, and closes what is no longer wanted. The rest are not disturbed.
  void commit();

 private:
  struct Entry {
    OutputConfig config;
    Output output;
    std::vector<SubscriberId> members;
    bool is_wanted = true;
  };

  Broadcaster& broadcaster_;
  std::list<Entry> open_;
  std::list<Entry> prepared_;
};

/// Checks what can be checked of the outputs without sending anything. Throws as Outputs::prepare does.
void check_outputs(const StageConfig& config, const Cast& cast);

}  // namespace mocapd
