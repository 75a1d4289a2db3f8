#pragma once

#include "stage/cues/cue_list.hpp"

namespace mocapd {

/// Runs the whole list on the opening cast, and gives an error for each cue that fails. `sheet` has those cues among
/// its own, and gives the errors their paths. Throws Cancelled.
std::vector<InputError> check_cues(const CueList& cues, const CueSheet& sheet, CompileContext& context,
                                   std::shared_ptr<const Library> library, const Cast& opening,
                                   const std::stop_token& stop);

}  // namespace mocapd
