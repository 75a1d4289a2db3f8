#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "json/document.hpp"
#include "stage/stage_draft.hpp"

namespace mocapd {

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
    StageState after;
    DraftCache cache;
  };

  Edit edit;
  StageState outline;  ///< Of what it leaves.
  std::shared_ptr<const DraftCache> outline_cache;
  std::shared_ptr<const Solution> solution;  ///< The last that was made, if any. See Plan::solved.
};

/// The stage from one tick on.
struct TimedState {
  Tick from = 0;
  StageState state;
};

/// The cast from one tick until the next change or cue.
struct TimedCast {
  Tick from = 0;
  Cast cast;
  std::optional<ShowClock> clock;
};

/// The stage as it is, and as each scheduled change will leave it. It is a value, and is cheap to copy.
struct Plan {
  static constexpr std::size_t kMostScheduled = 256;
  static constexpr std::size_t kMostCompiledItems = 100'000;  ///< By one call, or by all that is scheduled.

  std::shared_ptr<const Library> library;
  StageState present;
  Tick tick = 0;  ///< From which `present` is shown.

  std::vector<std::shared_ptr<const ScheduledChange>> schedule;  ///< In the order in which they land.
  std::size_t solved = 0;  ///< So many of the first have a solution that still holds.
  std::uint64_t next_id = 1;

  Tick cues_until = 0;  ///< The cues that land up to this tick are solved, and are among `solved_casts`.
  Cast solved_blends;   ///< A recent cast whose blends are all solved, so that only what differs has to be looked at.

  /// The stage on a tick, as far as the schedule has been solved.
  const StageState& state_at(Tick when) const;
  /// Who is on the stage on any tick, and with which playlists. Their figures may not be what is shown.
  Cast outline_at(Tick when) const;

  /// The present, and then what each solved change and each cue up to `cues_until` leaves. It solves their blends.
  std::vector<TimedCast> solved_casts() const;
  /// The ticks after the plan's own, and up to `until`, on which cues land.
  std::vector<Tick> cue_ticks(Tick until) const;

  /// How many of the scheduled changes land on or before a tick.
  std::size_t count_until(Tick when) const;
};

/// Adds the blends of `cast` that have yet to be solved, and leaves each in the list once. It looks only at the
/// characters that differ from those of a cast whose blends are all `solved`.
void list_unsolved(const Cast& solved, const Cast& cast, std::vector<const LiveBlend*>& blends);

/// On every core, if they are many.
void solve_blends(std::span<const LiveBlend* const> blends);

}  // namespace mocapd
