#include "commands.hpp"
#include "connection.hpp"
#include "io.hpp"
#include "platform.hpp"

namespace mocapd::ctl {
namespace {

ExitStatus run(const std::vector<std::string>& words) {
  std::vector<const char*> argv;
  argv.reserve(words.size());
  for (const std::string& word : words) argv.push_back(word.c_str());
  const auto invocation = parse_command_line(static_cast<int>(argv.size()), argv.data());
  if (!invocation) return ExitStatus::Success;

  switch (invocation->command) {
    case Command::Call:
      if (invocation->call->method == upload_method) return upload(*invocation);
      if (invocation->call->method != export_method) return control(*invocation);
      save_stage(*invocation);
      break;
    case Command::Watch:
      watch(*invocation);
      break;
    case Command::Events:
      events(*invocation);
      break;
    case Command::Top:
      top(*invocation);
      break;
  }
  return ExitStatus::Success;
}

}  // namespace
}  // namespace mocapd::ctl

int main(int argc, char** argv) {
  using namespace mocapd::ctl;
  ExitStatus status = ExitStatus::Failure;
  try {
    status = run(start_program(argc, argv));
  } catch (const UsageError& error) {
    warn(error.what());
    warn("try 'mocapctl --help'");
    status = ExitStatus::BadUsage;
  } catch (const mocapd::client::ControlError& error) {
    warn(explain(error));
  } catch (const std::exception& error) {
    warn(error.what());
  }
  return static_cast<int>(status);
}
