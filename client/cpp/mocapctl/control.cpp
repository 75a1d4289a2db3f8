#include <cstdlib>

#include "commands.hpp"
#include "io.hpp"
#include "mocapd/client/control_client.hpp"
#include "report.hpp"
#include "request.hpp"
#include "text.hpp"

namespace mocapd::ctl {
namespace {

std::string find_token(const std::string& token_file) {
  if (token_file.empty()) {
    const char* const token = std::getenv("MOCAPD_CONTROL_TOKEN");  // NOLINT(concurrency-mt-unsafe): only one thread.
    return token ? token : "";
  }
  constexpr const char* blanks = " \t\r\n";
  const std::string text = read_text_file(token_file);
  const auto first = text.find_first_not_of(blanks);
  if (first == std::string::npos) throw std::runtime_error(token_file + " holds no token");
  return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

}  // namespace

void control(const Invocation& invocation) {
  const Request request = request_for(invocation);
  client::ControlClient server({.address = invocation.control, .token = find_token(invocation.token_file)});
  try {
    const std::string result = server.call(request.method, request.params);
    const bool is_raw = invocation.json || invocation.command == Command::Call;
    print(is_raw ? printable(result) + '\n' : report(invocation.command, result));
  } catch (const client::ControlError& error) {
    if (error.kind() != "unauthorized") throw;
    throw std::runtime_error(std::string(error.what()) + " (use --token-file or MOCAPD_CONTROL_TOKEN)");
  }
}

}  // namespace mocapd::ctl
