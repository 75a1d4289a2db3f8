#pragma once

namespace mocapd {

/// Sets up the calling thread to wake on time. `priority` is a real-time one, or 0 for none.
void become_tick_thread(int priority, const char* name = "mocapd-tick");

}  // namespace mocapd
