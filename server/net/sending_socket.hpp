#pragma once

// The options of a UDP socket that an output sends from. They throw std::system_error.

#include <string>

namespace mocapd {

/// Gives it room for a tick of a crowd, and lets it broadcast.
void set_up_sending(int socket);

/// `interface` is a name or an address, or is empty for the system's choice.
/// Throws AbsentAddress, with the path `interface`, if this machine has none such.
void set_up_multicast(int socket, bool is_v6, const std::string& interface, int ttl);

}  // namespace mocapd
