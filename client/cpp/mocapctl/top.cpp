#include <algorithm>

#include <fmt/format.h>

#include "commands.hpp"
#include "connection.hpp"
#include "io.hpp"
#include "platform.hpp"
#include "report.hpp"
#include "table.hpp"
#include "text.hpp"

namespace mocapd::ctl {
namespace {

/// Takes over the terminal, and gives it back as it was.
class Screen {
 public:
  Screen() { print("\x1b[?1049h\x1b[?25l\x1b[?7l"); }  // The other screen, no cursor, no wrapping.
  ~Screen() {
    std::fputs("\x1b[?7h\x1b[?25h\x1b[?1049l", stdout);
    std::fflush(stdout);
  }
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;

  /// How many lines it can show. The last row is kept for the count of any others.
  int rows() const { return terminal_.rows() - 1; }

  /// Writes over what is there, since clearing it first would flicker.
  bool draw(std::string_view text) const {
    std::string drawing = "\x1b[H";
    for (int left = rows(); left > 0 && !text.empty(); --left) {
      const auto end = text.find('\n');
      drawing.append(text.substr(0, end)).append("\x1b[K\n");
      text.remove_prefix(end + 1);
    }
    const auto hidden = std::ranges::count(text, '\n');
    return print(drawing + (hidden > 0 ? fmt::format("({} more lines)", hidden) : "") + "\x1b[J");
  }

  /// Whether the user pressed `q` or sent a signal meanwhile.
  bool wait_for_quit(std::chrono::milliseconds duration) const {
    for (const auto end = Clock::now() + duration; !stop_requested() && Clock::now() < end;) {
      if (terminal_.wait_for_key(std::min(duration, stop_check_interval)) == 'q') return true;
    }
    return stop_requested();
  }

 private:
  Terminal terminal_;
};

/// The status and the subscribers. Those that drop the most come first.
Json take_reading(client::ControlClient& server) {
  Json status = client::parse_json(server.call("server.status"));
  Json subscribers = field(client::parse_json(server.call("subscriber.list")), "subscribers");
  if (subscribers.is_array()) {
    std::ranges::stable_sort(subscribers.get_ref<Json::array_t&>(), [](const Json& a, const Json& b) {
      return field(a, "dropped_frames") > field(b, "dropped_frames");
    });
  }
  return {{"status", std::move(status)}, {"subscribers", std::move(subscribers)}};
}

std::string plain_view_of(Json reading, bool json) {
  return json ? printable(client::to_text(reading)) + '\n' : top_report(std::move(reading));
}

void show_live(client::ControlClient& server, Json first_reading, const Invocation& invocation) {
  catch_stop_signals(Patience::Endless);  // So that the terminal is always given back.
  const Screen screen;
  const std::string title = "mocapd at " + printable(to_string(invocation.control.front())) + "; q quits\n\n";
  const auto view_of = [&](Json reading) {
    return top_report(std::move(reading), screen.rows() - static_cast<int>(std::ranges::count(title, '\n')));
  };
  std::string view = view_of(std::move(first_reading));
  for (std::uint64_t shown = 1; screen.draw(title + view) && shown != invocation.count; ++shown) {
    if (screen.wait_for_quit(invocation.interval)) return;
    try {
      view = view_of(take_reading(server));
    } catch (const client::ControlError& error) {
      view = printable(explain(error)) + "; trying again\n";
    }
  }
}

void print_plainly(client::ControlClient& server, Json first_reading, const Invocation& invocation) {
  catch_stop_signals(Patience::OneSecond);
  std::string view = plain_view_of(std::move(first_reading), invocation.json);
  for (std::uint64_t shown = 1; print(view) && shown != invocation.count.value_or(1); ++shown) {
    pause_unless_stopped(invocation.interval);
    if (stop_requested()) return;
    try {
      view = (invocation.json ? "" : "\n") + plain_view_of(take_reading(server), invocation.json);
    } catch (const client::ControlError& error) {
      view.clear();
      warn(explain(error));
    }
  }
}

}  // namespace

void top(const Invocation& invocation) {
  client::ControlOptions options = control_options(invocation);
  options.timeout = invocation.timeout.value_or(brief_timeout);
  client::ControlClient server(options);
  const auto show = output_is_terminal() && !invocation.json ? show_live : print_plainly;
  show(server, take_reading(server), invocation);
}

}  // namespace mocapd::ctl
