#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "call_table.hpp"
#include "mocapd/client/subscriber.hpp"

namespace mocapd::ctl {

enum class Command : std::uint8_t { Call, Watch, Events, Top };

struct TickChoice {
  std::int64_t ticks = 0;
  bool from_now = false;
};

/// A parsed command line.
struct Invocation {
  Command command = Command::Call;
  std::vector<client::Address> control;  ///< At least one.
  std::vector<std::string> characters;
  std::string token_file;
  std::optional<std::chrono::milliseconds> timeout;
  bool json = false;

  const CallCommand* call = nullptr;
  Json arguments = Json::object();  ///< Of `call`, each under its key.
  std::optional<TickChoice> at_tick;
  std::optional<std::int64_t> if_revision;
  bool dry_run = false;

  client::SubscriberOptions stream;
  std::string nats_token_file;
  std::string nats_password_file;
  std::optional<std::uint64_t> count;       ///< Of frames, events or updates, after which to exit.
  std::chrono::milliseconds interval{500};  ///< Between the updates of `top`.
};

/// A mistake in the command line, which exits with status 2.
class UsageError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Returns nothing if it has answered `--help` or `--version`. Throws `UsageError`.
std::optional<Invocation> parse_command_line(int argc, const char* const* argv);

}  // namespace mocapd::ctl
