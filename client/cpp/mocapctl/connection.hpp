#pragma once

#include <chrono>
#include <string>

#include "invocation.hpp"
#include "mocapd/client/control_client.hpp"

namespace mocapd::ctl {

/// For a question whose answer is of no use if it is slow.
inline constexpr std::chrono::seconds brief_timeout{2};

/// The options for the first server, with its token. It may read standard input, so call it once.
client::ControlOptions control_options(const Invocation& invocation);

/// The error's message, with the way out where `mocapctl` has one.
std::string explain(const client::ControlError& error);

}  // namespace mocapd::ctl
