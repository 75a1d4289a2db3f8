#pragma once

#include "invocation.hpp"

namespace mocapd::ctl {

/// Prints frames until it has enough, is signalled, or loses its reader. Throws if it cannot subscribe at first.
void watch(const Invocation& invocation);

/// Runs any other command, as one call to the control port.
void control(const Invocation& invocation);

}  // namespace mocapd::ctl
