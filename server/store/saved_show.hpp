#pragma once

// A show as `state.json` holds it, beside the characters that it opens with. docs/shows.md gives the form.

#include "stage/stage.hpp"
#include "store/saved_state.hpp"

namespace mocapd {

/// All that is saved of a running show but its characters.
struct LiveShow {
  ShowState state;
  std::shared_ptr<const CueSheet> stage_file;  ///< What that says. It is null if it has no show.
};

/// The JSON merge patch that takes the one saved show to the other, or nothing if they are the same. Its size is that
/// of the change. With nothing before, it is the whole show.
std::optional<OrderedJson> patch_between(const std::optional<LiveShow>& before, const LiveShow& after, TickRate rate);

/// The stage as it resumes, from the characters that were restored. `clock` is this run's. Where the stage file's cues
/// have been edited since, they win. Anything that is lost is logged, and sets `has_lost_some`.
StageState restore_show(const Stage& stage, const SavedState& state, const Cast& cast, const SavedClock& clock,
                        bool& has_lost_some);

}  // namespace mocapd
