#include "stage/stage.hpp"

#include <map>
#include <set>
#include <utility>

#include "config/stage_file.hpp"
#include "formats/limits.hpp"
#include "stage/resequence.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace mocapd {

namespace {

/// One line for each key, however many items have it.
void warn_of_ignored(const Source& source, std::string_view key, const std::vector<std::string>& paths) {
  const bool looks_like_timing = key == "start" || key == "duration";
  log::warning("{}:{}: {}: has no effect{}; {}", source.name, line_of(source, paths.front()), paths.front(),
               paths.size() > 1 ? ", here or in " + counted(paths.size() - 1, "other item") : "",
               looks_like_timing ? R"(items play one after another, and "in", "out" and "hold" give their lengths)"
                                 : "only playlist.get reports it");
}

std::vector<std::string> clips_named_in(const StageConfig& config) {
  std::set<std::string> names;
  for (const CharacterConfig& character : config.characters) {
    if (character.settings.rig) names.insert(*character.settings.rig);
    if (character.sequence) names.insert(character.sequence->clip);
    for (const Item& item : character.settings.playlist.items) names.insert(item.clip);
  }
  return {names.begin(), names.end()};
}

}  // namespace

Stage::Stage(const StageConfig& config)
    : Stage(config, under_path("library", [&] { return std::make_shared<const Library>(config.library); })) {}

Stage::Stage(StageConfig config, std::shared_ptr<const Library> library, const std::stop_token& stop)
    : config_(std::move(config)),
      library_(std::move(library)),
      context_(std::make_unique<CompileContext>(TickRate(config_.tick_rate))) {
  const std::vector<LibraryClip> needed = library_->load_all(clips_named_in(config_), stop);
  ReservedIds ids;
  Draft draft(*context_, *library_, {}, 0, ids, {.stop = stop});
  StageCharacters characters;
  for (const CharacterConfig& character : config_.characters) {
    under_index("characters", characters.size(),
                [&] { draft.create(characters.emplace_back(settings_for(character))); });
  }
  characters_ = std::make_shared<const StageCharacters>(std::move(characters));
  opening_cast_ = draft.cast();
}

void Stage::release() {
  opening_cast_ = {};
  library_.reset();
}

CharacterSettings Stage::settings_for(const CharacterConfig& config) const {
  CharacterSettings settings = config.settings;
  if (!config.sequence) return settings;
  const LibraryClip clip = under_path("playlist.clip", [&] { return library_->find(config.sequence->clip); });
  settings.playlist.items = under_path("playlist.sequence", [&] {
    return resequence(TextFile(config.sequence->file, limits::kSmallFileBytes).source(), clip.capture, clip.name);
  });
  return settings;
}

Stage load_stage(const std::filesystem::path& path, const Library* earlier, const std::stop_token& stop) {
  std::optional<Stage> stage;
  with_json_file(path, limits::kSmallFileBytes, [&](const Json& document, const Source& source) {
    std::map<std::string_view, std::vector<std::string>> ignored;
    const auto note = [&](const std::string& json_path, std::string_view key) { ignored[key].push_back(json_path); };
    const StageConfig config = read_stage_config(document, {path.parent_path(), note});
    for (const auto& [key, paths] : ignored) warn_of_ignored(source, key, paths);

    auto library = under_path("library", [&] {
      return earlier ? std::make_shared<const Library>(config.library, *earlier, stop)
                     : std::make_shared<const Library>(config.library);
    });
    stage.emplace(config, std::move(library), stop);
  });
  return std::move(*stage);
}

}  // namespace mocapd
