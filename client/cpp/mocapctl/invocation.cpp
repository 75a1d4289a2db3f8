#include "invocation.hpp"

#include <CLI/CLI.hpp>

#include "text.hpp"

namespace mocapd::ctl {
namespace {

/// An option whose value `read` stores, or rejects with `std::invalid_argument`.
CLI::Option* add_value(CLI::App& app, const std::string& name, const std::string& type, const std::string& help,
                       const std::function<void(const std::string&)>& read) {
  const auto read_or_blame = [name, read](const std::string& text) {
    try {
      read(text);
    } catch (const std::invalid_argument& error) {
      throw UsageError(name + ": " + error.what());
    }
  };
  return app.add_option_function<std::string>(name, read_or_blame, help)->type_name(type);
}

template <typename Value>
Value expect(std::optional<Value> value, const std::string& expected, const std::string& found) {
  if (!value) throw std::invalid_argument("expected " + expected + ", found '" + found + "'");
  return *value;
}

std::optional<client::Transport> parse_transport(std::string_view name) {
  if (name == "tcp") return client::Transport::Tcp;
  if (name == "udp") return client::Transport::Udp;
  return std::nullopt;
}

CLI::App& add_command(CLI::App& parent, Invocation& out, Command command, const char* name, const char* help) {
  return *parent.add_subcommand(name, help)->callback([&out, command] { out.command = command; });
}

void add_global_options(CLI::App& app, Invocation& out) {
  add_value(app, "--control", "HOST:PORT", "The control port (default 127.0.0.1:7701)",
            [&](const std::string& text) { out.control = client::parse_address(text, client::default_control_port); });
  add_value(app, "--stream", "HOST:PORT", "The stream port (default 127.0.0.1:7700)",
            [&](const std::string& text) { out.stream = client::parse_address(text, client::default_stream_port); });
  app.add_option("--character", out.characters, "The character to act on (default all); watch takes several")
      ->type_name("NAME")
      ->allow_extra_args(false);
  app.add_option("--token-file", out.token_file, "Holds the control token (default $MOCAPD_CONTROL_TOKEN)")
      ->type_name("FILE");
  app.add_flag("--json", out.json, "Print JSON, one line for each result or frame");
}

void add_watch(CLI::App& app, Invocation& out) {
  CLI::App& watch = add_command(app, out, Command::Watch, "watch", "Print frames as they arrive");
  add_value(watch, "--transport", "tcp|udp", "How to subscribe (default tcp)",
            [&](const std::string& text) { out.transport = expect(parse_transport(text), "tcp or udp", text); });
  add_value(watch, "--format", "FORMAT", "segments (default), channels, local or world", [&](const std::string& text) {
    out.format = expect(client::parse_format(text), "segments, channels, local or world", text);
  });
  add_value(watch, "--frames", "N", "Exit after N frames, of all characters together",
            [&](const std::string& text) { out.frames = expect(parse_count(text), "a whole number above 0", text); });
}

void add_transport(CLI::App& app, Invocation& out) {
  add_command(app, out, Command::Play, "play", "Resume, or start again if finished");
  add_command(app, out, Command::Pause, "pause", "Hold the pose");
  add_command(app, out, Command::Stop, "stop", "Pause at the start of the playlist");
  CLI::App& seek = add_command(app, out, Command::Seek, "seek", "Go to a time in the playlist");
  add_value(seek, "TIME", "SECONDS", "From the start of the playlist", [&](const std::string& text) {
    out.seek_time = expect(parse_seconds(text), "seconds", text);
  })->required();
}

void add_playlist(CLI::App& app, Invocation& out) {
  CLI::App& playlist = *app.add_subcommand("playlist", "Show or replace a playlist");
  add_command(playlist, out, Command::PlaylistGet, "get", "Show the playlist");
  CLI::App& set = add_command(playlist, out, Command::PlaylistSet, "set", "Replace the playlist");
  PlaylistSource& source = out.playlist;
  auto* cuts = set.add_option("CUT", source.cuts, "CLIP, or CLIP:IN-OUT in seconds; IN or OUT may be left out");
  auto* sequence = set.add_option("--sequence", source.sequence_file, "A resequence file with cuts of one clip");
  auto* file =
      set.add_option("--file", source.file, "JSON from 'playlist get --json', or an array of items; - is stdin");
  sequence->type_name("FILE");
  file->type_name("FILE")->excludes(cuts)->excludes(sequence);
  auto* loop = set.add_flag_callback(
      "--loop", [&] { source.loop = true; }, "Loop the playlist");
  auto* no_loop = set.add_flag_callback(
      "--no-loop", [&] { source.loop = false; }, "Play it once; with neither flag, the setting is kept");
  loop->excludes(no_loop);
}

void add_call(CLI::App& app, Invocation& out) {
  CLI::App& call = add_command(app, out, Command::Call, "call", "Call any method and print its result as JSON");
  call.add_option("METHOD", out.method, "Such as server.status")->required();
  call.add_option("JSON", out.params, "The parameters, as an object");
}

/// Checked here and not by the parser, which would blame a mistyped command on there being none.
void require_command(const CLI::App& app) {
  if (app.get_subcommands().empty()) throw UsageError("a command is needed, such as status or watch");
  const CLI::App& playlist = *app.get_subcommand("playlist");
  if (playlist.parsed() && playlist.get_subcommands().empty()) throw UsageError("playlist needs get or set");
}

}  // namespace

std::optional<Invocation> parse_command_line(int argc, const char* const* argv) {
  Invocation invocation;
  CLI::App app("Watches and controls a mocapd server.", "mocapctl");
  app.set_version_flag("--version", "mocapctl " MOCAPD_VERSION);
  // Subcommands inherit these three.
  app.fallthrough();
  app.require_subcommand(0, 1);
  app.footer("--control, --stream, --character, --token-file and --json work before or after a command.");

  add_global_options(app, invocation);
  add_watch(app, invocation);
  add_command(app, invocation, Command::Status, "status", "Show the server and its characters");
  add_command(app, invocation, Command::Clips, "clips", "List the clips in the library");
  add_transport(app, invocation);
  add_playlist(app, invocation);
  add_call(app, invocation);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  require_command(app);
  return invocation;
}

}  // namespace mocapd::ctl
