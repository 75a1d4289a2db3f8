#pragma once

#include <cstdint>

namespace mocapd {

/// Makes this process harmless to a running show. SIGALRM ends it after `seconds`, it may map `megabytes` more than it
/// has now, it leaves no core file, it yields to other work, and it ends with its parent.
void limit_this_process(unsigned seconds, std::uint64_t megabytes);

}  // namespace mocapd
