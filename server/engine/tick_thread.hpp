#pragma once

namespace mocapd {

/// Names the calling thread, and sets it up to wake on time. `priority` is a real-time one, or 0 for none. Gives the
/// number of the error with which that was refused, or 0.
int keep_to_ticks(const char* name, int priority);

/// The same for the tick thread, which logs a refusal for itself and its helpers.
void become_tick_thread(int priority);

}  // namespace mocapd
