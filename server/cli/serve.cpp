#include "cli/serve.hpp"

#include <csignal>

#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <sys/resource.h>

#include "cli/announcement.hpp"
#include "control/changes.hpp"
#include "control/control_server.hpp"
#include "control/method.hpp"
#include "control/osc_port.hpp"
#include "control/token.hpp"
#include "inputs/input_ports.hpp"
#include "inputs/timecode_input.hpp"
#include "net/asio.hpp"
#include "outputs/outputs.hpp"
#include "stage/stage.hpp"
#include "stage/stage_loading.hpp"
#include "support/heap.hpp"
#include "support/log.hpp"
#include "support/text.hpp"
#include "web/web_server.hpp"

namespace mocapd {
namespace {

/// The usual soft limit of 1,024 descriptors is less than the limit on subscribers.
void allow_many_sockets() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

/// The keys that differ, among those that a running server cannot follow.
std::vector<std::string> needing_restart(const StageConfig& a, const StageConfig& b) {
  std::vector<std::string> keys;
  const auto compare = [&](const char* key, auto member) {
    if (a.*member != b.*member) keys.emplace_back(key);
  };
  compare("tick_rate", &StageConfig::tick_rate);
  compare("epoch", &StageConfig::epoch);
  compare("stream", &StageConfig::stream);
  compare("control", &StageConfig::control);
  compare("web", &StageConfig::web);
  compare("osc", &StageConfig::osc);
  compare("inputs", &StageConfig::inputs);
  compare("state_dir", &StageConfig::state_dir);
  compare("playlists_dir", &StageConfig::playlists_dir);
  compare("recordings_dir", &StageConfig::recordings_dir);
  const auto timecode_of = [](const StageConfig& config) { return config.show ? config.show->timecode : std::nullopt; };
  if (timecode_of(a) != timecode_of(b)) keys.emplace_back("show.timecode");
  if (a.show && !b.show) keys.emplace_back("show");
  return keys;
}

/// A show and its ports. The thread that makes it is the network thread.
class Server {
 public:
  /// `config` is the stage's, with the options' ports.
  Server(Stage stage, const StageConfig& config, const ServeOptions& options)
      : ports_(options.ports),
        control_token_(control_token(config)),
        stream_token_(stream_token(config)),
        show_(std::move(stage), options.fresh ? StateStore::Start::Fresh : StateStore::Start::Resume),
        services_(show_, control_token_),
        outputs_(show_.broadcaster, config),
        stream_(io_, config.stream.address,
                {show_.broadcaster, stream_token_ ? std::vector{*stream_token_} : std::vector<std::string>()}),
        control_(io_, config.control.address, services_),
        inputs_(show_.performers.inputs, show_.broadcaster.clock()) {
    if (config.web.enabled) web_.emplace(io_, config.web, services_, stream_, stream_token_);
    if (config.osc) osc_.emplace(io_, *config.osc, services_);
    if (const TimecodeConfig* source = config.timecode_source()) {
      timecode_ = open_timecode_input(io_, *source,
                                      {std::bind_front(&TimecodeFollower::hear, &*show_.timecode),
                                       std::bind_front(&TimecodeFollower::note_problem, &*show_.timecode)});
    }
    outputs_.prepare(config.outputs);
    outputs_.commit();
    show_.editor.resume_schedule(edit_for);
  }

  ~Server() { show_.stop(); }  // Its threads use the ports.

  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  void run(const std::filesystem::path& file) {
    asio::signal_set endings(io_, SIGINT, SIGTERM);
    endings.async_wait([&](const NetError&, int) { io_.stop(); });
    if (!file.empty()) {
      hangups_.add(SIGHUP);
      reload_on_hangup(file);
    }
    show_.start();
    log::info("mocapd {} is ticking at {} Hz; characters: {}, clip files: {}", MOCAPD_VERSION, show_.config().tick_rate,
              show_.editor.cast().size(), show_.editor.library()->entries().size());
    if (const Shard& shard = show_.config().shard; !shard.is_whole()) log::info("this is shard {}", shard.text());
    if (!show_.config().state_dir) {
      log::warning(
          "nothing is saved, so every edit is lost when the server stops; {}",
          file.empty() ? "a stage file with a state_dir keeps them" : "set state_dir in the stage file to keep them");
    }
    OpenPorts ports{stream_.endpoint(), control_.endpoint()};
    if (web_) ports.web = web_->endpoint();
    if (osc_) ports.osc = {osc_->endpoint().address(), osc_->endpoint().port()};
    if (const auto port = timecode_ ? timecode_->endpoint() : std::nullopt) {
      ports.timecode = {port->address(), port->port()};
    }
    for (LiveInput& input : show_.performers.inputs) {
      ports.inputs.push_back(input.config());
      ports.inputs.back().address = input.status(show_.broadcaster.clock().now()).address;
    }
    announce(ports);
    io_.run();
    log::info("stopping at tick {}, with {} late ticks", show_.editor.now(),
              std::uint64_t{show_.broadcaster.stats().late_ticks});
    show_.stop();  // While a second signal is still caught.

    std::vector<std::string> unwritten;
    for (const RecordingStatus& recording : show_.recorder.list()) unwritten.push_back(recording.name);
    if (unwritten.empty()) return;
    throw std::runtime_error(list_of(unwritten) +
                             " could not be written; make room, and the next start will try again");
  }

 private:
  void reload_on_hangup(const std::filesystem::path& file) {
    hangups_.async_wait([this, file](const NetError& cancelled, int) {
      if (cancelled) return;
      show_.workers.run([this, file] {
        reload(file);
        asio::post(io_, [this, file] { reload_on_hangup(file); });
      });
    });
  }

  void reload(const std::filesystem::path& file) {
    try {
      std::vector<std::string> waiting;
      show_.library_watcher.reload_stage(file, [&](const Stage& loaded) {
        waiting = needing_restart(show_.config(), loaded.config());
        const StageConfig config = with_ports(loaded.config(), ports_);
        if (control_token(config) != control_token_) waiting.emplace_back("the control token");
        if (stream_token(config) != stream_token_) waiting.emplace_back("the stream token");
        check_outputs_fit(loaded.config(), loaded.opening_cast());
        outputs_.prepare(loaded.config().outputs);
      });
      outputs_.commit();

      if (!waiting.empty()) log::warning("the changes to {} wait for a restart", list_of(waiting));
      log::info("reloaded {}", file.string());
    } catch (const std::exception& error) {
      outputs_.abandon();
      log::error("the stage is not reloaded, and the show goes on as it was: {}", error.what());
    }
  }

  asio::io_context io_;  ///< Told of no single thread, or its own posts would overtake those of others.
  asio::signal_set hangups_{io_};
  Ports ports_;
  std::optional<std::string> control_token_;
  std::optional<std::string> stream_token_;
  Show show_;
  ControlServices services_;
  Outputs outputs_;
  StreamServer stream_;
  ControlServer control_;
  InputPorts inputs_;
  std::optional<WebServer> web_;
  std::optional<OscPort> osc_;
  std::unique_ptr<TimecodeInput> timecode_;
};

}  // namespace

StageConfig with_ports(StageConfig config, const Ports& ports) {
  config.stream.address = ports.stream.value_or(config.stream.address);
  config.control.address = ports.control.value_or(config.control.address);
  config.web.address = ports.web.value_or(config.web.address);
  if (ports.web) config.web.enabled = config.web.is_port_given = true;
  return config;
}

void serve(Stage stage, const ServeOptions& options) {
  std::signal(SIGPIPE, SIG_IGN);  // The show goes on if whatever reads the log goes away.
  allow_many_sockets();
  keep_heap_small();
  StageConfig config = with_ports(stage.config(), options.ports);
  config.characters = std::vector<CharacterConfig>();  // This lasts as long as the server, and they may be many.
  check_outputs_fit(config, stage.opening_cast());
  const log::Live live_log;
  Server(std::move(stage), config, options).run(options.config);
}

void run_serve(const ServeOptions& options) {
  std::signal(SIGHUP, SIG_IGN);  // Until there is a show to reload.
  serve(load_stage(options.config, run_cue, options.shard), options);
}

}  // namespace mocapd
