#pragma once

// Where the stage file has been edited, it wins over the show. Elsewhere the show stays as it is.

#include <span>

#include "stage/stage.hpp"
#include "store/saved_state.hpp"

namespace mocapd {

struct Restored {
  Cast cast;
  bool has_lost_some = false;  ///< Not all of the saved state is in the cast. The reasons have been logged.
};

/// The cast with which a show resumes. On tick 0 each figure starts the item that it was playing, unless `keeps_time`
/// says that the saved ticks are on the same clock, in which case it is wherever it would have got to.
Restored restore(const Stage& stage, const SavedState& state, bool keeps_time);

/// Makes in a running show the edits that took the stage file's characters from `before` to `after`, and its library
/// from `old_library` to the draft's.
/// Servers that share an epoch do this on different ticks, and have to agree all the same. So with `keeps_time`, an
/// edited character is made as if it had been so since tick 0.
void follow_stage_file(Draft& draft, std::span<const CharacterSettings> before,
                       std::span<const CharacterSettings> after, const Library& old_library, bool keeps_time);

}  // namespace mocapd
