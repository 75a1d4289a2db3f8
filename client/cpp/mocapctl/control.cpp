#include <algorithm>
#include <future>
#include <utility>

#include <fmt/format.h>

#include "base64.hpp"
#include "commands.hpp"
#include "common_tick.hpp"
#include "connection.hpp"
#include "io.hpp"
#include "platform.hpp"
#include "report.hpp"
#include "request.hpp"
#include "table.hpp"
#include "text.hpp"

namespace mocapd::ctl {
namespace {

/// One server, and how the latest call to it went.
struct Server {
  client::ControlOptions options;
  Json result;
  std::optional<client::ControlError> error;
  Clock::time_point answered_at;
};

/// Calls every server that has not failed yet, all at once, so that a slow one does not make the others late.
void call_all(std::vector<Server>& servers, const Request& request, std::chrono::milliseconds timeout) {
  const std::string params = client::to_text(request.params);
  const auto call = [&](Server* server) {
    server->options.timeout = timeout;
    try {
      server->result = client::parse_json(client::ControlClient(server->options).call(request.method, params));
      server->answered_at = Clock::now();
    } catch (const client::ControlError& error) {
      server->error = error;
    }
  };
  std::vector<std::future<void>> calls;
  for (Server& server : servers) {
    if (!server.error) calls.push_back(std::async(std::launch::async, call, &server));
  }
  for (auto& pending : calls) pending.get();
}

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
    const client::ControlError refusal = *std::exchange(server.error, std::nullopt);
    if (text) continue;  // A server that refused the bytes may still take the change.
    server.error.emplace(refusal.code(), refusal.kind(), "cannot decode " + name_of_file(path) + ": " + refusal.what(),
                         refusal.path(), refusal.data());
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

Json error_object(const client::ControlError& error) {
  return {{"code", error.code()},
          {"message", error.what()},
          {"data", error.data().empty() ? Json{{"kind", error.kind()}} : client::parse_json(error.data())}};
}

void print_outcome(const Invocation& invocation, const Request& request, const Server& server) {
  const bool is_one_of_several = invocation.control.size() > 1;
  const std::string address = to_string(server.options.address);
  const std::string prefix = is_one_of_several ? address + ": " : "";
  // The client's own errors start with the address already.
  if (server.error) warn((server.error->code() != 0 ? prefix : "") + explain(*server.error));

  if (invocation.json || (invocation.call->method.empty() && !server.error)) {
    Json line = server.error ? Json{{"error", error_object(*server.error)}} : server.result;
    if (is_one_of_several && !server.error) line = {{"result", server.result}};
    if (is_one_of_several) line["control"] = address;
    print(printable(client::to_text(line)) + '\n');
  } else if (!server.error) {
    const std::string text = report(request.method, server.result);
    const bool needs_heading = is_one_of_several && std::ranges::count(text, '\n') != 1;
    print(needs_heading ? "# " + printable(address) + '\n' + text + '\n' : printable(prefix) + text);
  }
}

}  // namespace

ExitStatus control(const Invocation& invocation) {
  const client::ControlOptions options = control_options(invocation);
  std::vector<Server> servers;
  for (const client::Address& address : invocation.control) {
    servers.emplace_back(Server{options}).options.address = address;
  }

  // Among several servers, a silent one must not hold up the change for long.
  const auto decode_timeout = servers.size() > 1 ? invocation.timeout.value_or(brief_timeout) : options.timeout;
  Request request{"text.decode", Json::object()};  // What is reported on, should it fail everywhere.
  try {
    request = request_for(invocation, [&](const auto& path) { return decode_file(servers, path, decode_timeout); });
  } catch (const NoServerDecoded&) {
    for (const Server& server : servers) print_outcome(invocation, request, server);
    return ExitStatus::Failure;
  }

  const bool is_relative = invocation.at_tick && invocation.at_tick->from_now;
  if (is_relative || (servers.size() > 1 && request.is_timed && !request.params.contains("at_tick"))) {
    const auto readings = read_ticks(servers, invocation.timeout.value_or(brief_timeout));
    const auto ticks_ahead = is_relative ? std::optional(invocation.at_tick->ticks) : std::nullopt;
    if (!readings.empty()) request.params["at_tick"] = common_tick(readings, ticks_ahead);
  }
  call_all(servers, request, options.timeout);

  std::size_t failures = 0;
  for (const Server& server : servers) {
    print_outcome(invocation, request, server);
    if (server.error) ++failures;
  }
  if (failures == 0) return ExitStatus::Success;
  if (failures == servers.size()) return ExitStatus::Failure;
  warn(fmt::format("it failed on {} of {} servers{}", failures, servers.size(),
                   request.is_timed && !invocation.dry_run ? ", so they may now differ" : ""));
  return ExitStatus::Partial;
}

}  // namespace mocapd::ctl
