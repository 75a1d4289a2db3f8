#pragma once

#include <mutex>

#include "config/show_config.hpp"
#include "stage/draft.hpp"

namespace mocapd {

/// A cue of a running stage. Any thread may use it.
class Cue {
 public:
  /// Throws InputError, with the path `at`, if it is not a time of this show.
  Cue(CueSettings settings, const CompileContext& context);

  const CueSettings& settings() const { return settings_; }
  const std::string& name() const { return settings_.name; }
  /// Nothing if it waits for `show.go`.
  const std::optional<FineTick>& time() const { return time_; }

  struct Outcome {
    Cast cast;
    DraftCache cache;
  };

  /// Makes its calls on `cast`. What they create has the same ids each time. Throws InputError, with a path such as
  /// `calls[1].params.item`, or Cancelled.
  Outcome run(CompileContext& context, const Library& library, Cast cast, FineTick time, DraftOptions options) const;

 private:
  CueSettings settings_;
  std::optional<FineTick> time_;
  mutable std::mutex mutex_;  ///< For the ids.
  mutable ReservedIds ids_;
};

struct TimedCue {
  FineTick time;  ///< Show time.
  std::shared_ptr<const Cue> cue;

  bool operator==(const TimedCue&) const = default;
};

}  // namespace mocapd
