#pragma once

// A show's clock and cues as JSON. docs/cues.md gives the meaning of each field.

#include "show/show.hpp"

namespace mocapd {

/// All but the list of cues.
OrderedJson report(const Show& show, const ShowState& state, Tick tick);

/// It may have to solve the whole script, to find the cues that would fail. Throws Cancelled.
OrderedJson report_cues(const ShowState& state, Tick tick, TickRate rate, const std::stop_token& stop);

}  // namespace mocapd
