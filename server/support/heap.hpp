#pragma once

// Left to itself, the C library keeps freed memory for the process, so a server would stay as large as it ever was.

namespace mocapd {

/// Has large blocks go back to the system as they are freed. To be called before any thread starts.
void keep_heap_small();

/// Gives the system the pages that smaller blocks have left free. It may take milliseconds.
void return_free_memory();

}  // namespace mocapd
