#include "base64.hpp"
#include "commands.hpp"
#include "common_tick.hpp"
#include "connection.hpp"
#include "io.hpp"
#include "platform.hpp"
#include "request.hpp"
#include "servers.hpp"
#include "table.hpp"

namespace mocapd::ctl {
namespace {

/// Every server has failed, and has its own error to report.
struct NoServerDecoded : std::exception {};

/// The text of a file, from the first server that can decode it. All are asked, since any of them may be away.
std::string decode_file(std::vector<Server>& servers, const std::string& path, std::chrono::milliseconds timeout) {
  call_all(servers, {"text.decode", {{"base64", to_base64(read_file(path))}}}, timeout);

  std::optional<std::string> text;
  for (Server& server : servers) {
    if (server.error) continue;
    const Json& decoded = field(server.result, "text");
    if (!decoded.is_string()) {
      server.error.emplace(0, "bad_reply", to_string(server.options.address) + ": the decoded file has no text");
    } else if (!text) {
      text = decoded.get<std::string>();
    }
  }
  for (Server& server : servers) {
    if (!server.error || server.error->code() == 0) continue;
    server.error = reworded(*server.error, "cannot decode " + name_of_file(path) + ": " + server.error->what());
    if (text) server.error.reset();  // A server that refused the bytes may still take the change.
  }
  if (!text) throw NoServerDecoded();
  return *text;
}

std::vector<TickReading> read_ticks(std::vector<Server>& servers, std::chrono::milliseconds timeout) {
  const auto asked_at = Clock::now();
  call_all(servers, {"server.status", Json::object()}, timeout);

  std::vector<TickReading> readings;
  for (Server& server : servers) {
    if (server.error) continue;
    const Json& tick = field(server.result, "tick");
    const Json& rate = field(server.result, "tick_rate");
    if (tick.is_number_integer() && rate.is_number() && rate > 0) {
      readings.push_back({tick, rate, Clock::now() - server.answered_at, server.answered_at - asked_at});
    } else {
      server.error.emplace(0, "bad_reply", to_string(server.options.address) + ": the status has no tick");
    }
  }
  return readings;
}

/// A call for one character may be sent to every shard of a stage. If one has the character, the rest have not failed.
void leave_out_other_shards(std::vector<Server>& servers) {
  const auto is_other = [](const Server& server) { return server.error && server.error->kind() == "other_shard"; };
  if (!std::ranges::all_of(servers, is_other)) std::erase_if(servers, is_other);
}

/// Leaves only that character in each server's list. A server that lacks it has failed, unless it is a shard.
void keep_character(std::vector<Server>& servers, const std::string& name) {
  for (Server& server : servers) {
    if (server.error) continue;
    Json kept = Json::array();
    for (const Json& character : field(server.result, "characters")) {
      if (field(character, "name") == name) kept.push_back(character);
    }
    if (kept.empty()) {
      server.error.emplace(0, server.result.contains("shard") ? "other_shard" : "not_found",
                           to_string(server.options.address) + ": there is no character '" + name + "'");
    } else {
      server.result["characters"] = std::move(kept);
    }
  }
}

}  // namespace

ExitStatus control(const Invocation& invocation) {
  const client::ControlOptions options = control_options(invocation);
  std::vector<Server> servers = servers_of(invocation, options);

  // Among several servers, a silent one must not hold up the change for long.
  const auto decode_timeout = servers.size() > 1 ? invocation.timeout.value_or(brief_timeout) : options.timeout;
  Request request{"text.decode", Json::object()};  // What is reported on, should it fail everywhere.
  try {
    request = request_for(invocation, [&](const auto& path) { return decode_file(servers, path, decode_timeout); });
  } catch (const NoServerDecoded&) {
    return print_outcomes(invocation, request, servers);
  }

  const bool is_relative = invocation.at_tick && invocation.at_tick->from_now;
  if (is_relative || (servers.size() > 1 && request.is_timed && !request.params.contains("at_tick"))) {
    const auto readings = read_ticks(servers, invocation.timeout.value_or(brief_timeout));
    const auto ticks_ahead = is_relative ? std::optional(invocation.at_tick->ticks) : std::nullopt;
    if (!readings.empty()) request.params["at_tick"] = common_tick(readings, ticks_ahead);
  }
  call_all(servers, request, options.timeout);
  if (invocation.call->accepts.character_filter && !invocation.characters.empty()) {
    keep_character(servers, invocation.characters.front());
  }
  leave_out_other_shards(servers);

  return print_outcomes(invocation, request, servers);
}

}  // namespace mocapd::ctl
