#pragma once

#include <string>
#include <string_view>

#include "control/session.hpp"

namespace mocapd {

/// Runs one line of JSON-RPC 2.0: a request, a notification or a batch. Returns the reply, or nothing if none is due.
std::string handle_rpc(Session& session, std::string_view line);

/// The reply for a request that is refused before it can be read.
std::string invalid_request_reply(ControlServices& services, const std::string& message);

}  // namespace mocapd
