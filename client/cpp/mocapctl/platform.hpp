#pragma once

// All that differs between Windows and POSIX.

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace mocapd::ctl {

using Clock = std::chrono::steady_clock;

/// Readies the standard streams, and returns the command line in UTF-8.
std::vector<std::string> start_program(int argc, char** argv);

/// `path` is UTF-8. Null, with `errno` set, if it cannot be opened.
std::FILE* open_to_read(const std::string& path);

/// Whether the write that just failed did so because its pipe is closed.
bool reader_has_gone();

/// How long a program that was asked to stop may take, as when its reader has stalled, before it is ended.
enum class Patience : std::uint8_t { OneSecond, Endless };

/// How soon a request to stop is noticed.
inline constexpr std::chrono::milliseconds stop_check_interval{50};

/// From now on Ctrl+C and its like only set `stop_requested`.
void catch_stop_signals(Patience patience);
bool stop_requested();
void pause_unless_stopped(std::chrono::milliseconds duration);

/// Whether standard output is a terminal that can move its cursor.
bool output_is_terminal();

/// While it lives, escape sequences work, and keys arrive one by one and unseen.
class Terminal {
 public:
  Terminal();
  ~Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

  int rows() const;
  std::optional<char> wait_for_key(std::chrono::milliseconds timeout) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace mocapd::ctl
