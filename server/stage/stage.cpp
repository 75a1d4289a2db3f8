#include "stage/stage.hpp"

#include <utility>

#include "config/stage_file.hpp"
#include "formats/limits.hpp"
#include "stage/resequence.hpp"
#include "support/error.hpp"

namespace mocapd {

Stage::Stage(const StageConfig& config)
    : Stage(config, under_path("library", [&] { return std::make_shared<const Library>(config.library); })) {}

Stage::Stage(StageConfig config, std::shared_ptr<const Library> library)
    : config_(std::move(config)),
      library_(std::move(library)),
      context_(std::make_unique<CompileContext>(TickRate(config_.tick_rate))) {
  ReservedIds ids;
  Draft draft(*context_, *library_, {}, 0, ids);
  for (const CharacterConfig& character : config_.characters) {
    under_path(index_path("characters", characters_.size()),
               [&] { draft.create(characters_.emplace_back(settings_for(character))); });
  }
  opening_cast_ = draft.cast();
}

void Stage::release() {
  opening_cast_.clear();
  library_.reset();
}

CharacterSettings Stage::settings_for(const CharacterConfig& config) const {
  CharacterSettings settings = config.settings;
  if (!config.sequence) return settings;
  const LibraryClip& clip = *under_path("playlist.clip", [&] { return &library_->find(config.sequence->clip); });
  settings.playlist.items = under_path("playlist.sequence", [&] {
    return resequence(TextFile(config.sequence->file, limits::kSmallFileBytes).source(), clip.capture, clip.name);
  });
  return settings;
}

Stage load_stage(const std::filesystem::path& path, const Library* earlier) {
  std::optional<Stage> stage;
  with_json_file(path, limits::kSmallFileBytes, [&](const Json& document) {
    const StageConfig config = read_stage_config(document, path.parent_path());
    if (earlier == nullptr) {
      stage.emplace(config);
    } else {
      stage.emplace(config,
                    under_path("library", [&] { return std::make_shared<const Library>(config.library, *earlier); }));
    }
  });
  return std::move(*stage);
}

}  // namespace mocapd
