#include <algorithm>
#include <set>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "control/changes.hpp"
#include "formats/writers.hpp"
#include "stage/rendering.hpp"
#include "stage/stage_loading.hpp"
#include "stage/stage_rendering.hpp"
#include "support/confined_path.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace mocapd {
namespace {

void warn_of_signals(const std::string& character, const std::set<std::string>& signals) {
  for (const std::string& signal : signals)
    log::warning("{} follows {}, which is silent in a render", in_quotes(character), signal);
}

void warn_of_absence(const CharacterPerformance& part) {
  warn_of_signals(part.character, part.signals);
  if (part.is_always_on) return;
  log::warning("{} is not on the stage throughout, and stands still in the file while it is off",
               in_quotes(part.character));
}

void render_one(const Stage& stage, const RenderOptions& options) {
  const Cast& cast = stage.opening_cast();
  if (stage.cues()) {
    const std::vector<CharacterPerformance> parts =
        perform_stage(stage.opening_with(cast), stage.rate(), options.seconds);
    const auto part = options.character ? std::ranges::find(parts, *options.character, &CharacterPerformance::character)
                                        : parts.begin();
    if (part != parts.end()) {
      warn_of_absence(*part);
      return write_output(part->performance, options.output);
    }
  }
  if (cast.empty()) throw InputError(Fault::InvalidValue, options.config.string() + " has no characters");
  const Character& character = options.character ? cast.require(options.character) : cast[cast.ids().front()];
  if (!character.program) throw InputError(Fault::InvalidValue, in_quotes(character.name) + " has no playlist");
  warn_of_signals(character.name, signals_of(character));
  write_output(perform_playlist(character, cast, stage.rate(), options.seconds), options.output);
}

/// A name that any file system takes, and that differs from those in `taken` by more than its case.
std::string file_stem_for(const std::string& character, std::set<std::string>& taken) {
  constexpr std::size_t kLongestStem = 150;
  std::string stem(cut_to(character, kLongestStem));
  std::ranges::replace_if(
      stem, [](char c) { return std::string_view(R"(/\:*?"<>|)").find(c) != std::string_view::npos; }, '_');
  if (stem.front() == '.') stem.front() = '_';
  std::string unique = stem;
  for (int count = 2; !taken.insert(to_lower(unique)).second; ++count) unique = fmt::format("{}-{}", stem, count);
  return unique;
}

void render_all(const Stage& stage, const RenderOptions& options, bool as_one_file) {
  std::vector<CharacterPerformance> parts =
      perform_stage(stage.opening_with(stage.opening_cast()), stage.rate(), options.seconds);
  if (parts.empty()) {
    throw InputError(Fault::InvalidValue, options.config.string() + " has no character with a playlist");
  }
  std::ranges::for_each(parts, warn_of_absence);
  if (as_one_file) {
    std::vector<NamedPerformance> figures;
    figures.reserve(parts.size());
    for (CharacterPerformance& part : parts) figures.push_back({part.character, std::move(part.performance)});
    return write_scene(std::move(figures), options.output);
  }
  make_folder(options.output.path);
  std::set<std::string> taken;
  for (const CharacterPerformance& part : parts) {
    OutputOptions output = options.output;
    output.path /= file_stem_for(part.character, taken) + "." + options.format.value_or("bvh");
    write_output(part.performance, output);
  }
}

/// Whether `--all` is to write one file. It is checked first, since loading may be slow.
bool is_one_scene(const RenderOptions& options) {
  const std::filesystem::path& path = options.output.path;
  const bool is_glb = equal_ignoring_case(path.extension().string(), ".glb");
  if (is_glb && options.format) {
    throw InputError(Fault::InvalidValue, "--format is for a folder, and not for one .glb file");
  }
  if (!is_glb && format_of(path) != nullptr && !std::filesystem::is_directory(path)) {
    throw InputError(Fault::InvalidValue,
                     path.string() + ": only a .glb file holds several characters; name one of those, or a folder");
  }
  return is_glb;
}

}  // namespace

void run_render(const RenderOptions& options) {
  if (options.all) {
    const bool as_one_file = is_one_scene(options);
    return render_all(load_stage(options.config, run_cue, options.shard), options, as_one_file);
  }
  output_format(options.output.path);
  render_one(load_stage(options.config, run_cue, options.shard), options);
}

}  // namespace mocapd
