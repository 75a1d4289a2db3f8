#pragma once

#include <future>
#include <string>

namespace mocapd {

/// Finds a host's numeric address, or else gives AbsentAddress with the path `host`. A name server may take many
/// seconds to fail, and nothing can interrupt that, so a name is looked up on a thread that nobody has to wait for.
std::future<std::string> look_up_host(const std::string& host);

}  // namespace mocapd
