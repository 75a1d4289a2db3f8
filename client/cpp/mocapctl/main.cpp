#include <csignal>

#include "commands.hpp"
#include "io.hpp"

int main(int argc, char** argv) {
  using namespace mocapd::ctl;
#ifndef _WIN32
  std::signal(SIGPIPE, SIG_IGN);  // `print` reports a closed pipe instead.
#endif
  try {
    const auto invocation = parse_command_line(argc, argv);
    if (!invocation) return 0;
    if (invocation->command == Command::Watch) {
      watch(*invocation);
    } else {
      control(*invocation);
    }
    return 0;
  } catch (const UsageError& error) {
    warn(error.what());
    warn("try 'mocapctl --help'");
    return 2;
  } catch (const std::exception& error) {
    warn(error.what());
    return 1;
  }
}
