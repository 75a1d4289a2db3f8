#pragma once

// Calls the servers of a command line together, and tells how it went on each.

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "commands.hpp"
#include "mocapd/client/control_client.hpp"
#include "platform.hpp"
#include "request.hpp"

namespace mocapd::ctl {

/// One server, and how the latest call to it went.
struct Server {
  client::ControlOptions options;
  std::optional<client::ControlClient> connection;  ///< Kept from call to call, until one fails.
  Json result;
  std::optional<client::ControlError> error;
  Clock::time_point answered_at;
};

/// One for each `--control`, with `options` but for the address. None is connected yet.
std::vector<Server> servers_of(const Invocation& invocation, const client::ControlOptions& options);

/// Calls every server that has not failed yet, all at once, so that a slow one does not make the others late.
/// A request that repeats ends on a server at its first failure there.
void call_all(std::vector<Server>& servers, const Request& request, std::chrono::milliseconds timeout);

/// The same error with another message.
client::ControlError reworded(const client::ControlError& error, const std::string& message);

/// Prints each server's result or error.
ExitStatus print_outcomes(const Invocation& invocation, const Request& request, const std::vector<Server>& servers);

}  // namespace mocapd::ctl
