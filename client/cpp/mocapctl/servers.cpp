#include "servers.hpp"

#include <algorithm>
#include <future>
#include <thread>

#include <fmt/format.h>

#include "connection.hpp"
#include "io.hpp"
#include "report.hpp"
#include "text.hpp"

namespace mocapd::ctl {
namespace {

constexpr std::chrono::milliseconds repeat_interval{50};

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
    const auto own_report = invocation.call->report;
    const std::string text = own_report ? own_report(server.result) : report(request.method, server.result);
    const bool needs_heading = is_one_of_several && std::ranges::count(text, '\n') != 1;
    print(needs_heading ? "# " + printable(address) + '\n' + text + '\n' : printable(prefix) + text);
  }
}

}  // namespace

std::vector<Server> servers_of(const Invocation& invocation, const client::ControlOptions& options) {
  std::vector<Server> servers;
  for (const client::Address& address : invocation.control) {
    servers.emplace_back(Server{options}).options.address = address;
  }
  return servers;
}

void call_all(std::vector<Server>& servers, const Request& request, std::chrono::milliseconds timeout) {
  const std::string params = client::to_text(request.params);
  const auto end = Clock::now() + request.repeat_for;
  const auto call = [&](Server* server) {
    if (!server->connection) server->connection.emplace(server->options);
    server->connection->set_timeout(timeout);
    try {
      while (true) {
        const auto next_call = Clock::now() + repeat_interval;
        server->result = client::parse_json(server->connection->call(request.method, params));
        server->answered_at = Clock::now();
        if (std::max(next_call, server->answered_at) > end) break;
        std::this_thread::sleep_until(next_call);
      }
    } catch (const client::ControlError& error) {
      server->error = error;
      server->connection.reset();
    }
  };
  std::vector<std::future<void>> calls;
  for (Server& server : servers) {
    if (!server.error) calls.push_back(std::async(std::launch::async, call, &server));
  }
  for (auto& pending : calls) pending.get();
}

client::ControlError reworded(const client::ControlError& error, const std::string& message) {
  return {error.code(), error.kind(), message, error.path(), error.data()};
}

ExitStatus print_outcomes(const Invocation& invocation, const Request& request, const std::vector<Server>& servers) {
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
