#include "cli/serve.hpp"

#include <csignal>
#include <cstdio>

#include <asio/signal_set.hpp>
#include <fmt/core.h>
#include <sys/resource.h>

#include "control/control_server.hpp"
#include "control/token.hpp"
#include "stage/stage_file.hpp"
#include "stream/stream_server.hpp"
#include "support/log.hpp"

namespace mocapd {
namespace {

namespace fs = std::filesystem;

/// The usual soft limit of 1,024 descriptors is less than the limit on subscribers.
void allow_many_sockets() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

/// mocapctl as the user would type it from here: beside this program if it is there, or else from the PATH.
std::string mocapctl_command() {
  std::error_code failure;
  const fs::path sibling = fs::read_symlink("/proc/self/exe", failure).replace_filename("mocapctl");
  if (failure || !fs::exists(sibling, failure)) return "mocapctl";
  const fs::path relative = fs::relative(sibling, failure);
  if (failure || relative.string().starts_with("..")) return sibling.string();
  return relative.has_parent_path() ? relative.string() : "./mocapctl";
}

/// Empty for the default address, which mocapctl needs no telling of.
std::string option_for(std::string_view option, const asio::ip::tcp::endpoint& endpoint, const Address& usual) {
  const asio::ip::address host =
      endpoint.address().is_unspecified() ? asio::ip::address_v4::loopback() : endpoint.address();
  return host.to_string() == usual.host && endpoint.port() == usual.port
             ? ""
             : fmt::format(" {} {}", option, to_string(host, endpoint.port()));
}

void announce(const asio::ip::tcp::endpoint& stream, const asio::ip::tcp::endpoint& control) {
  const std::string mocapctl = mocapctl_command();
  const std::string text =
      fmt::format("stream   {} (TCP and UDP)\ncontrol  {}\n\nIn another terminal, try:\n  {} watch{}\n  {}{} status\n",
                  to_string(stream.address(), stream.port()), to_string(control.address(), control.port()), mocapctl,
                  option_for("--stream", stream, StreamConfig().address), mocapctl,
                  option_for("--control", control, ControlConfig().address));
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

}  // namespace

void serve(Stage& stage, const Ports& ports) {
  std::signal(SIGPIPE, SIG_IGN);  // The show goes on if whatever reads the log goes away.
  allow_many_sockets();
  const StageConfig& config = stage.config();
  ControlConfig control_config = config.control;
  control_config.address = ports.control.value_or(control_config.address);
  const std::optional<std::string> token = control_token(control_config);

  asio::io_context io(1);
  asio::signal_set signals(io, SIGINT, SIGTERM);
  signals.async_wait([&](const asio::error_code&, int) { io.stop(); });

  Broadcaster broadcaster(config, stage.opening_cast());
  const StreamServer stream(io, ports.stream.value_or(config.stream.address), broadcaster);
  const ControlServer control(io, control_config.address, {stage, broadcaster, token});
  log::info("mocapd {} is ticking at {} Hz; characters: {}, clip files: {}", MOCAPD_VERSION, config.tick_rate,
            broadcaster.cast().size(), stage.library().clips().size());
  announce(stream.endpoint(), control.endpoint());
  io.run();
  log::info("stopping at tick {}, with {} late ticks", broadcaster.stats().last_sent.load(),
            broadcaster.stats().late_ticks.load());
}

void run_serve(const ServeOptions& options) {
  Stage stage = load_stage(options.config);
  serve(stage, options.ports);
}

}  // namespace mocapd
