#include <charconv>
#include <csignal>
#include <cstdio>
#include <map>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "cli/commands.hpp"
#include "formats/limits.hpp"
#include "formats/text/scanner.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr int kFailure = 1;
constexpr int kBadUsage = 2;
constexpr double kLongestTime = 1e9;

/// HOST:PORT, [IPV6]:PORT, or a port alone.
Address parse_address(std::string_view text) {
  Address address;
  const std::size_t colon = text.rfind(':');
  const std::string_view port = colon == std::string_view::npos ? text : text.substr(colon + 1);
  if (colon != std::string_view::npos && colon > 0) {
    const std::string_view host = text.substr(0, colon);
    address.host = host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host;
  }
  const auto [end, failure] = std::from_chars(port.data(), port.data() + port.size(), address.port);
  if (failure != std::errc() || end != port.data() + port.size()) {
    throw InputError(Fault::InvalidValue,
                     "expected HOST:PORT, with a port from 0 to 65535, but found " + in_quotes(text));
  }
  return address;
}

auto number_from(double least, double most) {
  return [=](std::string_view text) {
    const std::optional<double> value = parse_number(text);
    if (value && *value >= least && *value <= most) return *value;
    throw InputError(Fault::OutOfRange,
                     fmt::format("expected a number from {} to {}, but found {}", least, most, in_quotes(text)));
  };
}

auto seconds_from(double least, double most) {
  return [=](std::string_view text) { return Seconds(number_from(least, most)(text)); };
}

/// For help: the files that can be read or written.
std::string files_that_are(bool (FileFormat::*is_wanted)() const) { return list_of(extensions_of(is_wanted)); }

template <class Value>
auto one_of(std::map<std::string, Value> choices) {
  return [choices = std::move(choices)](const std::string& text) {
    if (choices.contains(text)) return choices.at(text);
    std::vector<std::string> names;
    names.reserve(choices.size());
    for (const auto& choice : choices) names.push_back(choice.first);
    throw InputError(Fault::InvalidValue,
                     fmt::format("expected one of {}, but found {}", list_of(names), in_quotes(text)));
  };
}

/// An option whose text `parse` turns into the value of `target`.
template <class Target, class Parse>
CLI::Option* add(CLI::App& app, const std::string& name, const std::string& type, Target& target, const Parse& parse,
                 const std::string& help) {
  const auto store = [&target, parse, name](const std::string& text) {
    try {
      target = parse(text);
    } catch (const InputError& error) {
      throw CLI::ValidationError(name.substr(0, name.find(',')), error.what());
    }
  };
  return app.add_option_function<std::string>(name, store, help)->type_name(type);
}

std::string as_is(const std::string& text) { return text; }

void add_ports(CLI::App& app, Ports& ports) {
  add(app, "--stream", "HOST:PORT", ports.stream, parse_address, "Where subscribers connect; port 0 picks a free one");
  add(app, "--control", "HOST:PORT", ports.control, parse_address, "Where commands are taken");
  add(app, "--web", "HOST:PORT", ports.web, parse_address, "Where the page is served");
}

/// `prefix` tells these from the options of the output, in a command that has both.
void add_clip_settings(CLI::App& app, ClipSettings& settings, const std::string& prefix) {
  add(app, prefix + "units", "UNIT", settings.metres_per_unit, parse_units,
      "The clip's unit: m, cm, mm, in, ft, or metres in one unit");
  add(app, prefix + "up", "AXIS", settings.up, parse_axis, "The axis that is up in the clip");
  add(app, "--animation", "NAME", settings.animation, as_is,
      "Which of a file's animations to use; the first by default");
  add(app, "--clip-rate", "HZ", settings.rate, number_from(kSlowestClipRate, kFastestClipRate),
      "The clip's true frame rate");
  add(app, "--position-channels", "MODE", settings.add_positions, one_of<bool>({{"replace", false}, {"add", true}}),
      "Whether position channels replace the offsets or add to them");
  add(app, "--travel", "as_captured|from_feet", settings.travel,
      one_of<Travel>({{"as_captured", Travel::AsCaptured}, {"from_feet", Travel::FromFeet}}),
      "from_feet gives a cycle that is in place the travel that keeps its planted feet still");
}

/// With those that matter only once a clip is on the stage.
void add_stage_settings(CLI::App& app, ClipSettings& settings) {
  add_clip_settings(app, settings, "--");
  add(app, "--floor", "HEIGHT", settings.floor, number_from(-limits::kLargestValue, limits::kLargestValue),
      "The floor's height in the clip's units; 0 leaves the clip where it is");
  add(app, "--leading-t-pose", "yes|no", settings.leading_t_pose, one_of<bool>({{"yes", true}, {"no", false}}),
      "Whether frame 0 is a calibration pose and not a part of the take");
}

void add_output(CLI::App& app, OutputOptions& output) {
  add(app, "OUT", "FILE", output.path, as_is, "The file to write: " + files_that_are(&FileFormat::is_writable))
      ->required();
  add(app, "--units", "UNIT", output.metres_per_unit, parse_units,
      "Write lengths in m, cm, mm, in, ft, or units of so many metres");
  add(app, "--up", "AXIS", output.up, parse_axis, "Write with this axis up");
  add(app, "--csv", "COLUMNS", output.csv,
      one_of<CsvColumns>({{"channels", CsvColumns::Channels}, {"positions", CsvColumns::Positions}}),
      "What a CSV file holds: channels (the default) or world positions");
  app.add_flag("--rest-pose", output.rest_pose, "Write one frame: the offsets with no rotation");
  app.add_flag("--plain-names", output.plain_names,
               "Replace the spaces in joint names, for programs that cannot read them");
}

void add_clips(CLI::App& app, std::vector<std::filesystem::path>& clips, int most, const std::string& help) {
  const auto store = [&clips](const std::vector<std::string>& names) { clips.assign(names.begin(), names.end()); };
  app.add_option_function<std::vector<std::string>>("CLIP", store, help)
      ->type_name("FILE")
      ->required()
      ->expected(1, most);
}

CLI::App& declare(CLI::App& app, PlayOptions& options) {
  CLI::App& command = *app.add_subcommand("play", "Loop clips on one character, with no stage file");
  add_clips(command, options.clips, -1, "The clips to play in turn: " + files_that_are(&FileFormat::is_readable));
  add(command, "--sequence", "FILE", options.sequence, as_is, "A resequence file that cuts the one clip");
  add(command, "--rig", "FILE", options.rig, as_is, "An avatar or another clip, on whose skeleton the clips play");
  add(command, "--rate,--tick-rate", "HZ", options.tick_rate, number_from(kSlowestTickRate, kFastestTickRate),
      "Ticks a second (60)");
  add_stage_settings(command, options.settings);
  add_ports(command, options.ports);
  add(command, "--vmc", "HOST:PORT", options.vmc, parse_address, "Send the character to this VMC receiver");
  add(command, "--vmc-in", "PORT", options.vmc_in, parse_address,
      "Let a VMC sender on this machine take the character over");
  return command;
}

CLI::App& declare(CLI::App& app, InfoOptions& options) {
  CLI::App& command = *app.add_subcommand("info", "Describe a clip");
  add(command, "CLIP", "FILE", options.clip, as_is, "The clip to read: " + files_that_are(&FileFormat::is_readable))
      ->required();
  command.add_flag("--ranges", options.ranges, "Rank the joints by range of motion");
  command.add_flag("--json", options.json, "Print JSON");
  add_stage_settings(command, options.settings);
  return command;
}

CLI::App& declare(CLI::App& app, ConvertOptions& options) {
  CLI::App& command = *app.add_subcommand(
      "convert", "Write a clip in another format, keeping its frames, units and axes unless told otherwise");
  add(command, "IN", "FILE", options.clip, as_is, "The clip to read: " + files_that_are(&FileFormat::is_readable))
      ->required();
  add_output(command, options.output);
  add(command, "--rate", "HZ", options.rate, number_from(kSlowestClipRate, kFastestClipRate),
      "Resample to this frame rate");
  CLI::Option* in = add(command, "--in,--start", "SECONDS", options.in, seconds_from(-kLongestTime, kLongestTime),
                        "The time of the first frame");
  CLI::Option* out = add(command, "--out,--end", "SECONDS", options.out, seconds_from(-kLongestTime, kLongestTime),
                         "The time of the last frame");
  CLI::Option* sequence =
      add(command, "--sequence", "FILE", options.sequence, as_is, "Write the cuts of this resequence file");
  sequence->excludes(in)->excludes(out);
  add(command, "--blend", "SECONDS", options.blend, seconds_from(0, 3600),
      "On each side of those seams; 0 is a hard cut")
      ->needs(sequence);
  add_clip_settings(command, options.settings, "--clip-");
  return command;
}

CLI::App& declare(CLI::App& app, RenderOptions& options) {
  CLI::App& command =
      *app.add_subcommand("render", "Write the frames that the server would stream for a character, one a tick");
  add(command, "-c,--config", "FILE", options.config, as_is, "The stage file")->required();
  add(command, "--shard", "K/N", options.shard, Shard::parse, "Only the characters of this part, such as 2/4");
  CLI::Option* character =
      add(command, "--character", "NAME", options.character, as_is, "Whose playlist; the first character's by default");
  CLI::Option* all = command.add_flag("--all", options.all, "Write every character: OUT is one .glb file, or a folder");
  all->excludes(character);
  std::map<std::string, std::string> formats;
  for (const std::string& extension : extensions_of(&FileFormat::is_writable)) {
    formats[extension.substr(1)] = extension.substr(1);
  }
  add(command, "--format", "FORMAT", options.format, one_of(formats), "Of the files in that folder (bvh)")->needs(all);
  add(command, "--seconds", "SECONDS", options.seconds, seconds_from(1e-6, kLongestTime),
      "How much of it; by default one pass, or the whole show");
  add_output(command, options.output);
  return command;
}

CLI::App& declare(CLI::App& app, SuggestOptions& options) {
  CLI::App& command =
      *app.add_subcommand("suggest", "List a clip's best loops, or the best joins from one clip into another");
  add_clips(command, options.clips, 2, "One clip's file, or two");
  command.add_option("--count", options.count, "How many to list (10)")->check(CLI::Range(1, 1000));
  add(command, "--min-length", "SECONDS", options.shortest_loop, seconds_from(0.05, kLongestTime),
      "The shortest loop to list (0.5)");
  command.add_flag("--json", options.json, "Print JSON");
  add_stage_settings(command, options.settings);
  return command;
}

/// Declares a subcommand, and sets `chosen` to run it if it is the one that is given.
template <class Options>
void offer(CLI::App& app, void (*run)(const Options&), std::function<void()>& chosen) {
  const auto options = std::make_shared<Options>();
  declare(app, *options).fallthrough()->callback([options, run, &chosen] { chosen = [=] { run(*options); }; });
}

int run(int count, char** arguments) {
  CLI::App app("Streams resequenced motion captures in real time.", "mocapd");
  app.set_version_flag("--version", "mocapd " MOCAPD_VERSION);
  ServeOptions serve;
  bool check = false;
  log::Level level = log::Level::Info;
  log::Style style = log::Style::Text;
  add(app, "-c,--config", "FILE", serve.config, as_is, "The stage file to serve");
  const CLI::Option* shard = add(app, "--shard", "K/N", serve.shard, Shard::parse,
                                 "Serve only this part of a stage that several servers share, such as 2/4");
  app.add_flag("--check", check, "Only load the stage, and report on it");
  app.add_flag("--fresh", serve.fresh, "Start from the stage file, and set the saved state aside");
  add_ports(app, serve.ports);
  using enum log::Level;
  add(app, "--log-level", "LEVEL", level,
      one_of<log::Level>(
          {{"debug", Debug}, {"info", Info}, {"warn", Warning}, {"warning", Warning}, {"error", Error}, {"off", Off}}),
      "debug, info (the default), warning, error or off");
  add(app, "--log-format", "FORMAT", style,
      one_of<log::Style>({{"text", log::Style::Text}, {"json", log::Style::Json}}),
      "text (the default), or json for an object a line");

  std::function<void()> chosen;
  offer(app, run_play, chosen);
  offer(app, run_info, chosen);
  offer(app, run_convert, chosen);
  offer(app, run_render, chosen);
  offer(app, run_suggest, chosen);
  app.add_subcommand("schema", "Print the JSON Schema of a stage file")->fallthrough()->callback([&] {
    chosen = run_schema;
  });
  app.require_subcommand(0, 1);
  try {
    app.parse(count, arguments);
    const bool has_stage_options = !serve.config.empty() || check || serve.fresh || shard->count() > 0 ||
                                   serve.ports.stream || serve.ports.control || serve.ports.web;
    if (chosen && has_stage_options) {
      throw CLI::ValidationError(
          "--config, --shard, --check, --fresh, --stream, --control and --web do not go with this subcommand, or go "
          "after its name");
    }
    if (!chosen && serve.config.empty()) {
      throw CLI::ValidationError("Give --config with a stage file, or a subcommand such as: mocapd play CLIP");
    }
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadUsage;
  }

  log::set_level(level);
  log::set_style(style);
  if (chosen) {
    chosen();
  } else {
    (check ? run_check : run_serve)(serve);
  }
  if (std::fflush(stdout) != 0) throw std::system_error(errno, std::generic_category(), "the output cannot be written");
  return 0;
}

}  // namespace
}  // namespace mocapd

int main(int count, char** arguments) {
  // A file that grows past its limit is then an error like a full disk, and is cleaned up.
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);  // If a parent left it ignored, nothing would tell how an import ended.
  try {
    return mocapd::run(count, arguments);
  } catch (const mocapd::InputErrors& errors) {
    for (const mocapd::InputError& error : errors.all()) mocapd::log::fatal(error.what());
    return mocapd::kFailure;
  } catch (const std::exception& error) {
    mocapd::log::fatal(error.what());
    return mocapd::kFailure;
  }
}
