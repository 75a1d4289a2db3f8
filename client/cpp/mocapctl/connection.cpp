#include "connection.hpp"

#include "token.hpp"

namespace mocapd::ctl {

client::ControlOptions control_options(const Invocation& invocation) {
  client::ControlOptions options{.address = invocation.control.front(),
                                 .token = find_token(invocation.token_file, "MOCAPD_CONTROL_TOKEN")};
  options.timeout = invocation.timeout.value_or(options.timeout);
  return options;
}

std::string explain(const client::ControlError& error) {
  const char* const hint = error.kind() == "unauthorized" ? " (use --token-file or MOCAPD_CONTROL_TOKEN)" : "";
  return error.what() + std::string(hint);
}

}  // namespace mocapd::ctl
