#include "invocation.hpp"

#include <CLI/CLI.hpp>

#include "text.hpp"

namespace mocapd::ctl {
namespace {

constexpr std::size_t max_servers = 16;
constexpr std::uint16_t usual_output_port = 7710;

/// Stores one word, or rejects it with `std::invalid_argument`.
using Reader = std::function<void(const std::string&)>;

Reader blaming(const std::string& name, const Reader& read) {
  return [name, read](const std::string& text) {
    try {
      read(text);
    } catch (const std::invalid_argument& error) {
      throw UsageError(name + ": " + error.what());
    }
  };
}

CLI::Option* add_value(CLI::App& app, const std::string& name, const std::string& type, const std::string& help,
                       const Reader& read) {
  return app.add_option_function<std::string>(name, blaming(name, read), help)->type_name(type);
}

CLI::Option* add_values(CLI::App& app, const std::string& name, const std::string& type, const std::string& help,
                        const Reader& read) {
  const auto read_each = [read = blaming(name, read)](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) read(text);
  };
  return app.add_option_function<std::vector<std::string>>(name, read_each, help)
      ->type_name(type)
      ->allow_extra_args(!name.starts_with('-'));
}

std::optional<client::Transport> parse_transport(std::string_view name) {
  if (name == "tcp") return client::Transport::Tcp;
  if (name == "udp") return client::Transport::Udp;
  return std::nullopt;
}

std::optional<double> parse_units(std::string_view text) {
  static const std::map<std::string_view, double> units{
      {"m", 1}, {"cm", 0.01}, {"mm", 0.001}, {"in", 0.0254}, {"ft", 0.3048}};
  const auto metres = units.contains(text) ? units.at(text) : parse_seconds(text);
  return metres >= 1e-6 && metres <= 1000 ? metres : std::nullopt;
}

std::optional<double> parse_distance(std::string_view text) {
  const auto distance = parse_seconds(text);
  return distance >= 0 ? distance : std::nullopt;
}

std::optional<std::uint16_t> parse_divisor(std::string_view text) {
  const auto count = parse_count(text);
  return count && *count <= UINT16_MAX ? std::optional(static_cast<std::uint16_t>(*count)) : std::nullopt;
}

std::optional<TickChoice> parse_tick(std::string_view text) {
  constexpr std::int64_t greatest = std::int64_t{1} << 53;  // Beyond it, JSON readers lose digits.
  const bool from_now = text.starts_with('+');
  const auto ticks = parse_integer(text.substr(from_now ? 1 : 0));
  return ticks >= 0 && ticks <= greatest ? std::optional(TickChoice{*ticks, from_now}) : std::nullopt;
}

void add_global_options(CLI::App& app, Invocation& out) {
  add_values(app, "--control", "HOST:PORT", "The control port (default 127.0.0.1:7701); repeat it for several servers",
             [&](const std::string& text) {
               const client::Address address = client::parse_address(text, client::default_control_port);
               if (std::ranges::count(out.control, address) > 0) throw std::invalid_argument(text + " is given twice");
               if (out.control.size() == max_servers) throw std::invalid_argument("16 servers is the most");
               out.control.push_back(address);
             });
  add_value(app, "--stream", "HOST:PORT", "The stream port (default 127.0.0.1:7700)", [&](const std::string& text) {
    out.stream.address = client::parse_address(text, client::default_stream_port);
  });
  add_values(app, "--character", "NAME", "The character to act on (default all); watch and events take several",
             [&](const std::string& text) { out.characters.push_back(text); });
  add_value(app, "--token-file", "FILE",
            "Holds the token (default $MOCAPD_CONTROL_TOKEN, or for watch $MOCAPD_STREAM_TOKEN)",
            [&](const std::string& text) { out.token_file = text; });
  add_value(app, "--timeout", "SECONDS", "How long to wait for the server",
            [&](const std::string& text) { out.timeout = read_duration(text); });
  app.add_flag("--json", out.json, "Print JSON, one line for each result, frame or event");

  add_value(app, "--at-tick", "TICK|+N", "Land a change on this tick, or so many ticks from now",
            [&](const std::string& text) { out.at_tick = expect(parse_tick(text), "a tick, or +N", text); });
  add_value(app, "--if-revision", "N", "Change a playlist only if this is still its revision",
            [&](const std::string& text) { out.if_revision = expect(parse_integer(text), "a whole number", text); });
  app.add_flag("--dry-run", out.dry_run, "Check a change, and do not make it");
}

/// A command that goes on until it is stopped, or has printed as much as `count_option` says.
CLI::App& add_lasting(CLI::App& app, Invocation& out, Command command, const char* name, const char* help,
                      const char* count_option, const char* count_help) {
  CLI::App& lasting = *app.add_subcommand(name, help)->callback([&out, command] { out.command = command; });
  add_value(lasting, count_option, "N", count_help,
            [&](const std::string& text) { out.count = expect(parse_count(text), "a whole number above 0", text); });
  return lasting;
}

/// Returns the option that the others need.
CLI::Option* add_nats(CLI::App& watch, Invocation& out) {
  client::NatsOptions& nats = out.stream.nats;
  auto* urls = add_values(watch, "--nats", "URL", "Subscribe through this NATS broker; repeat it for a cluster",
                          [&](const std::string& text) {
                            if (out.stream.transport != client::Transport::Nats) nats.urls.clear();
                            out.stream.transport = client::Transport::Nats;
                            nats.urls.push_back(text);
                          });
  const auto add = [&](const char* name, const char* type, const char* help, std::string& value) {
    return add_value(watch, name, type, help, [&value](const std::string& text) { value = text; })->needs(urls);
  };
  add("--nats-subject", "PREFIX", "What every subject starts with (default mocapd)", nats.subject);
  add("--nats-credentials-file", "FILE", "A NATS .creds file", nats.credentials_file);
  add("--nats-token-file", "FILE", "Holds the broker's token (default $MOCAPD_NATS_TOKEN)", out.nats_token_file);
  auto* user = add("--nats-user", "NAME", "The user to give the broker", nats.user);
  add("--nats-password-file", "FILE", "Holds the user's password (default $MOCAPD_NATS_PASSWORD)",
      out.nats_password_file)
      ->needs(user);
  watch.add_flag("--nats-tls", nats.tls, "Insist on TLS, as each option below does too")->needs(urls);
  add("--nats-ca-file", "FILE", "The authorities to trust (default the system's)", nats.ca_file);
  add("--nats-cert-file", "FILE", "This client's certificate", nats.cert_file);
  add("--nats-key-file", "FILE", "That certificate's key", nats.key_file);
  return urls;
}

/// Returns the option that the other needs.
CLI::Option* add_vicinity(CLI::App& watch, std::optional<client::Vicinity>& vicinity) {
  auto* point = add_value(watch, "--near", "X,Z", "Only the characters near this point on the ground (X,Y if Z is up)",
                          [&](const std::string& text) {
                            const Json ground = type::ground_point.read(text);
                            if (!vicinity) vicinity.emplace();
                            vicinity->x = ground["x"].get<double>();
                            vicinity->z = ground["z"].get<double>();
                          });
  auto* radius = add_value(watch, "--within", "DISTANCE", "How near they must be; both are in the --axes and --units",
                           [&](const std::string& text) {
                             if (!vicinity) vicinity.emplace();
                             vicinity->radius = expect(parse_distance(text), "a distance of 0 or more", text);
                           });
  radius->needs(point);
  return point->needs(radius);
}

/// `--near` is read before the axes are known, as though Y were up.
void lay_vicinity_on_ground(client::SubscriberOptions& stream) {
  const bool is_z_up = stream.axes == client::Axes::Unreal || stream.axes == client::Axes::Blender;
  if (stream.vicinity && is_z_up) std::swap(stream.vicinity->y, stream.vicinity->z);
}

void add_watch(CLI::App& app, Invocation& out) {
  CLI::App& watch = add_lasting(app, out, Command::Watch, "watch", "Print frames as they arrive", "--frames",
                                "Exit after N frames, of all characters together");
  client::SubscriberOptions& stream = out.stream;
  const std::array choices{
      add_value(watch, "--transport", "tcp|udp", "How to subscribe (default tcp)",
                [&](const std::string& text) { stream.transport = expect(parse_transport(text), "tcp or udp", text); }),
      add_value(watch, "--format", "FORMAT", "segments (default), channels, local or world",
                [&](const std::string& text) {
                  stream.format = expect(client::parse_format(text), "segments, channels, local or world", text);
                }),
      add_value(watch, "--axes", "AXES", "default, unity, unreal, godot or blender",
                [&](const std::string& text) {
                  stream.axes = expect(client::parse_axes(text), "default, unity, unreal, godot or blender", text);
                }),
      add_value(watch, "--units", "UNITS", "m (default), cm, mm, in, ft, or the metres in one unit",
                [&](const std::string& text) {
                  stream.metres_per_unit =
                      expect(parse_units(text), "m, cm, mm, in, ft, or metres from 1e-6 to 1000", text);
                }),
      add_value(watch, "--rate-divisor", "N", "Only every Nth tick",
                [&](const std::string& text) {
                  stream.rate_divisor = expect(parse_divisor(text), "a whole number from 1 to 65535", text);
                }),
      add_values(watch, "--joint", "NAME", "Only this joint; repeat it for several",
                 [&](const std::string& text) { stream.joints.push_back(text); }),
      watch.add_flag("--packed-rotations", stream.packed_rotations, "48-bit quaternions, for local and world"),
      add_vicinity(watch, stream.vicinity)};

  auto* listen = add_value(watch, "--listen", "HOST:PORT", "Take what a udp or multicast output sends there",
                           [&](const std::string& text) {
                             stream.address = client::parse_address(text, usual_output_port);
                             stream.transport = client::Transport::Listen;
                           });
  for (CLI::Option* choice : choices) listen->excludes(choice);  // They are the sender's to make.
  add_value(watch, "--interface", "NAME", "Where to join the group: a name, an index or an IPv4 address",
            [&](const std::string& text) { stream.network_interface = text; })
      ->needs(listen);

  CLI::Option* nats = add_nats(watch, out)->excludes(listen);
  for (CLI::Option* choice : choices) {
    if (choice->get_name() != "--format") nats->excludes(choice);
  }
}

void add_events_and_top(CLI::App& app, Invocation& out) {
  add_lasting(app, out, Command::Events, "events", "Print events as they happen", "--count", "Exit after N events");
  CLI::App& top = add_lasting(app, out, Command::Top, "top", "Show a live view of the server", "--count",
                              "Exit after N updates (default 1 if the output is not a terminal)");
  add_value(top, "--interval", "SECONDS", "Between updates (default 0.5)",
            [&](const std::string& text) { out.interval = read_duration(text); });
}

void add_argument(CLI::App& app, const Argument& argument, Json& arguments) {
  const Reader store = [&](const std::string& text) {
    Json& value = arguments[Json::json_pointer(argument.key)];
    if (argument.type.many) return value.push_back(argument.type.read(text));
    if (!value.is_null()) throw std::invalid_argument("it contradicts another option");
    value = argument.type.read(text);
  };
  std::string name = argument.name;
  const bool is_required = !name.starts_with('-') && !name.starts_with('[');
  if (name.starts_with('[')) name = name.substr(1, name.size() - 2);

  if (*argument.type.placeholder == '\0') {
    const auto set = [read = blaming(name, store)] { read(""); };
    app.add_flag_callback(name, set, argument.help);
  } else {
    const auto add = argument.type.many ? add_values : add_value;
    add(app, name, argument.type.placeholder, argument.help, store)->required(is_required);
  }
}

void add_calls(CLI::App& app, Invocation& out) {
  CLI::App* group = nullptr;
  for (const CallCommand& command : call_commands()) {
    CLI::App* parent = &app;
    std::string name(command.name);
    if (const auto space = name.find(' '); space != std::string::npos) {
      const std::string group_name = name.substr(0, space);
      name.erase(0, space + 1);
      if (!group || group->get_name() != group_name) group = app.add_subcommand(group_name);
      group->description(group->get_description().empty() ? name : group->get_description() + ", " + name);
      parent = group;
    }
    CLI::App& leaf = *parent->add_subcommand(name, command.help)->callback([&] { out.call = &command; });
    for (const Argument& argument : command.arguments) add_argument(leaf, argument, out.arguments);
  }
}

/// Checked here and not by the parser, which would blame a mistyped command on there being none.
void require_command(const CLI::App& app, const Invocation& invocation) {
  if (app.get_subcommands().empty()) throw UsageError("a command is needed, such as status or watch");
  const CLI::App& chosen = *app.get_subcommands().front();
  if (invocation.command == Command::Call && !invocation.call) {
    throw UsageError(chosen.get_name() + " needs one of: " + chosen.get_description());
  }
  const bool follows_one_server = invocation.command == Command::Events || invocation.command == Command::Top;
  if (follows_one_server && invocation.control.size() > 1) throw UsageError(chosen.get_name() + " takes one --control");
}

/// The words after the program's name, last first, as the parser wants them.
std::vector<std::string> words_to_parse(int argc, const char* const* argv) {
  std::vector<std::string> words;
  for (int i = argc - 1; i > 0; --i) {
    std::string& word = words.emplace_back(argv[i]);
    // The parser takes -0.5 for a number, but -.5 for an option.
    if (word.starts_with("-.") && parse_seconds(word)) word.insert(1, "0");
  }
  return words;
}

}  // namespace

std::optional<Invocation> parse_command_line(int argc, const char* const* argv) {
  Invocation invocation;
  CLI::App app("Watches and controls a mocapd server.", "mocapctl");
  app.set_version_flag("--version", "mocapctl " MOCAPD_VERSION);
  // Subcommands inherit these four.
  app.fallthrough();
  app.require_subcommand(0, 1);
  app.allow_windows_style_options(false);
  app.footer("The options of 'mocapctl --help', such as --character and --json, work before or after a command.");

  add_global_options(app, invocation);
  add_watch(app, invocation);
  add_events_and_top(app, invocation);
  add_calls(app, invocation);

  try {
    app.parse(words_to_parse(argc, argv));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  require_command(app, invocation);
  lay_vicinity_on_ground(invocation.stream);
  if (invocation.control.empty()) invocation.control.push_back({.port = client::default_control_port});
  return invocation;
}

}  // namespace mocapd::ctl
