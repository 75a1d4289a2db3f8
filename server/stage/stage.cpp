#include "stage/stage.hpp"

#include <utility>

#include "formats/limits.hpp"
#include "stage/resequence.hpp"
#include "support/error.hpp"

namespace mocapd {

Stage::Stage(const StageConfig& config)
    : Stage(config, under_path("library", [&] { return std::make_shared<const Library>(config.library); })) {}

Stage::Stage(StageConfig config, std::shared_ptr<const Library> library)
    : config_(std::move(config)),
      library_(std::move(library)),
      workshop_(std::make_unique<Workshop>(TickRate(config_.tick_rate))) {
  Reservation ids;
  Draft draft(*workshop_, *library_, {}, 0, ids);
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

}  // namespace mocapd
