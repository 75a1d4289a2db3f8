#include <algorithm>

#include "commands.hpp"
#include "connection.hpp"
#include "io.hpp"
#include "platform.hpp"
#include "report.hpp"
#include "table.hpp"
#include "text.hpp"

namespace mocapd::ctl {
namespace {

constexpr std::chrono::milliseconds reconnect_pause{250};
constexpr std::chrono::seconds longest_quiet{2};  // A server that vanishes closes no connection, so it is asked.

class EventPrinter {
 public:
  explicit EventPrinter(const Invocation& invocation) : invocation_(invocation) {}

  bool is_done() const { return !has_reader_ || stop_requested() || printed_ == invocation_.count; }

  void print_snapshot(const Json& snapshot) {
    Json line{{"type", "snapshot"}};
    if (snapshot.is_object()) line.update(snapshot);
    show(line, "tick " + cell(snapshot, "tick") + "  snapshot\n" + report("character.list", snapshot) + '\n');
  }

  void print_event(const Json& event) {
    const auto& names = invocation_.characters;
    const auto is_about = [&](const std::string& name) { return field(event, "character") == name; };
    if (!names.empty() && std::ranges::none_of(names, is_about)) return;
    show(event, event_line(event));
    ++printed_;
  }

 private:
  void show(const Json& json, const std::string& readable) {
    has_reader_ = print(invocation_.json ? printable(client::to_text(json)) + '\n' : readable);
  }

  const Invocation& invocation_;
  std::uint64_t printed_ = 0;
  bool has_reader_ = true;
};

void relay_events(client::ControlClient& server, EventPrinter& printer) {
  auto heard_at = Clock::now();
  while (!printer.is_done()) {
    if (const auto event = server.wait_for_event(stop_check_interval)) {
      printer.print_event(client::parse_json(*event));
      heard_at = Clock::now();
    } else if (Clock::now() - heard_at > longest_quiet) {
      server.call("server.status");
      heard_at = Clock::now();
    }
  }
}

}  // namespace

void events(const Invocation& invocation) {
  catch_stop_signals(Patience::OneSecond);
  client::ControlClient server(control_options(invocation));
  EventPrinter printer(invocation);
  std::optional<std::string> told;  // The latest complaint. Nothing until the server has been reached.
  while (!printer.is_done()) {
    try {
      printer.print_snapshot(client::parse_json(server.follow_events()));
      told = "";
      relay_events(server, printer);
    } catch (const client::ControlError& error) {
      if (!told) throw;
      if (told != error.what()) warn(explain(error) + "; trying again");
      told = error.what();
      pause_unless_stopped(reconnect_pause);
    }
  }
}

}  // namespace mocapd::ctl
