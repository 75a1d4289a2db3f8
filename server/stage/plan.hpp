#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "json/document.hpp"
#include "stage/draft.hpp"

namespace mocapd {

/// Changes a draft, or throws InputError. It may be run many times.
using Edit = std::function<void(Draft& draft)>;

/// A scheduled change, as the control call that made it.
struct ScheduledCall {
  std::uint64_t id = 0;
  Tick tick = 0;
  std::shared_ptr<const Json> call;  ///< Only the control port looks inside it.
  ReservedIds ids;
};

/// A change that waits for its tick. It is checked at once, in outline, but its blends are solved only shortly before
/// that tick, since any earlier change to the same characters would have them solved again.
struct ScheduledChange : ScheduledCall {
  /// The change made in full.
  struct Solution {
    Cast before;
    Cast after;
    DraftCache cache;
  };

  Edit edit;
  Cast outline;  ///< Of the cast that it leaves.
  std::shared_ptr<const DraftCache> outline_cache;
  std::shared_ptr<const Solution> solution;  ///< The last that was made, if any. See Plan::solved.
};

/// The cast from one tick on.
struct TimedCast {
  Tick from = 0;
  Cast cast;
};

/// The cast as it is, and as each scheduled change will leave it. It is a value, and is cheap to copy.
struct Plan {
  static constexpr std::size_t kMostScheduled = 256;
  static constexpr std::size_t kMostCompiledItems = 100'000;  ///< By one call, or by all that is scheduled.

  std::shared_ptr<const Library> library;
  Cast present;
  Tick tick = 0;  ///< From which `present` is shown.

  std::vector<std::shared_ptr<const ScheduledChange>> schedule;  ///< In the order in which they land.
  std::size_t solved = 0;  ///< So many of the first have a solution that still holds.
  std::uint64_t next_id = 1;

  /// What is shown on a tick, as far as the schedule has been solved.
  const Cast& cast_at(Tick when) const;

  /// Who is on the stage on any tick, and with which playlists. Their figures may not be what is shown.
  const Cast& outline_at(Tick when) const;

  /// The present, and then what each solved change leaves.
  std::vector<TimedCast> solved_casts() const;

  /// How many of the scheduled changes land on or before a tick.
  std::size_t count_until(Tick when) const;
};

}  // namespace mocapd
