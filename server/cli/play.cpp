#include <fmt/format.h>

#include "cli/serve.hpp"
#include "config/library_json.hpp"
#include "control/changes.hpp"
#include "inputs/input_ports.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

constexpr Seconds kSecondsForAPose = 1_s;

/// What a stage file would say of it, but for the character, so that it can be exported.
Json document_for(const StageConfig& config) {
  Json document = {{"tick_rate", config.tick_rate}};
  std::set<std::string> folders;
  for (const auto& [name, path] : config.library.files) {
    folders.insert(std::filesystem::absolute(path).parent_path());
    if (const OrderedJson settings = to_json(config.library.clips.at(name)); !settings.empty()) {
      document["library"]["clips"][name] = settings;
    }
  }
  document["library"]["folders"] = folders;
  for (const OutputConfig& output : config.outputs) {
    const auto& vmc = std::get<VmcOutputConfig>(output);
    document["outputs"].push_back(
        {{"type", "vmc"}, {"character", vmc.character}, {"host", vmc.address.host}, {"port", vmc.address.port}});
  }
  for (const InputConfig& input : config.inputs) {
    document["inputs"].push_back({{"name", input.name},
                                  {"type", input.type_name()},
                                  {"host", input.address.host},
                                  {"port", input.address.port}});
  }
  return document;
}

/// Returns the name that it has there.
std::string add_file(LibraryConfig& library, const std::filesystem::path& path, const ClipSettings& settings) {
  // Two folders may each have a file of this name.
  std::string name = decode_text(path.filename().string());
  if (library.files.contains(name) && library.files[name] != path) name = decode_text(path.generic_string());
  library.files[name] = path;
  library.clips[name] = settings;
  return name;
}

StageConfig stage_for(const PlayOptions& options) {
  if (options.sequence && options.clips.size() > 1) {
    throw InputError(Fault::InvalidValue, "a resequence file cuts one clip, and several are given");
  }
  StageConfig config{.tick_rate = options.tick_rate};
  CharacterConfig& character = config.characters.emplace_back();
  character.settings.name = printable(options.clips[0].stem().string());
  character.settings.playlist.loop = true;
  if (options.rig) character.settings.rig = add_file(config.library, *options.rig, {});
  for (const std::filesystem::path& path : options.clips) {
    character.settings.playlist.items.push_back({.clip = add_file(config.library, path, options.settings)});
  }
  if (options.sequence) character.sequence = {character.settings.playlist.items[0].clip, *options.sequence};
  if (options.vmc && options.vmc->port == 0) throw InputError(Fault::InvalidValue, "--vmc needs the receiver's port");
  if (options.vmc) config.outputs.emplace_back(VmcOutputConfig{*options.vmc, character.settings.name});
  if (options.vmc_in) {
    if (options.vmc_in == options.vmc) {
      throw InputError(Fault::InvalidValue, "--vmc-in and --vmc have one port, so the character would follow itself");
    }
    config.inputs.push_back({"vmc", InputType::Vmc, *options.vmc_in});
    try {
      check_inputs(config.inputs);
    } catch (const InputError&) {
      throw InputError(
          Fault::InvalidValue,
          R"(--vmc-in listens only on loopback; for other machines, give a stage file's input an "allow")");
    }
    character.settings.layers.push_back({.name = "live", .input = "vmc"});
  }
  config.document = std::make_shared<const Json>(document_for(config));
  return config;
}

Stage load(const PlayOptions& options) {
  try {
    StageConfig config = stage_for(options);
    auto library = std::make_shared<const Library>(config.library);
    for (Item& item : config.characters[0].settings.playlist.items) {
      if (library->find(item.clip).capture->clip.frames() == 1) item.hold = kSecondsForAPose;
    }
    return {std::move(config), std::move(library), {.run_cue = run_cue}};
  } catch (const InputError& error) {
    throw InputError(error.fault(), error.reason());  // There is no stage file for its path to point into.
  }
}

}  // namespace

void run_play(const PlayOptions& options) { serve(load(options), {.ports = options.ports}); }

}  // namespace mocapd
