#include "stage/stage.hpp"

#include <utility>

#include "formats/limits.hpp"
#include "stage/resequence.hpp"
#include "support/error.hpp"

namespace mocapd {

Stage::Stage(const StageConfig& config)
    : Stage(config, under_path("library", [&] { return Library(config.library); })) {}

Stage::Stage(StageConfig config, Library library) : config_(std::move(config)), library_(std::move(library)) {
  for (const CharacterConfig& character : config_.characters) {
    under_path(index_path("characters", opening_cast_.size()),
               [&] { opening_cast_.push_back(std::make_shared<Character>(open(character))); });
  }
}

Character Stage::open(const CharacterConfig& config) {
  const Character character{static_cast<CharacterId>(opening_cast_.size() + 1), config.name, config.place,
                            config.autoplay, config.rename};
  Playlist playlist = config.playlist;
  if (config.sequence) {
    const LibraryClip& clip = *under_path("playlist.clip", [&] { return &library_.find(config.sequence->clip); });
    playlist.items = under_path("playlist.sequence", [&] {
      return resequence(TextFile(config.sequence->file, limits::kSmallFileBytes).source(), clip.capture, clip.name);
    });
  }
  if (!config.rig && playlist.items.empty()) {
    Character waiting = character;
    waiting.playlist = std::make_shared<Playlist>(playlist);
    return waiting;
  }
  const LibraryClip* rig = config.rig ? under_path("rig", [&] { return &library_.find(*config.rig); }) : nullptr;
  const Programme programme = under_path("playlist", [&] {
    return rig ? compile(rig->name, rig->capture, std::move(playlist)) : compile(character, std::move(playlist));
  });
  return character.with_programme(programme, rate(), 0);
}

Programme Stage::compile(const Character& character, Playlist playlist) {
  if (playlist.items.empty()) throw InputError(Fault::InvalidValue, "a playlist needs at least one item", "items");
  if (character.body) return compile(character.body->rig_name, character.body->rig, std::move(playlist));
  const LibraryClip& first = *under_path("items[0].clip", [&] { return &library_.find(playlist.items[0].clip); });
  return compile(first.name, first.capture, std::move(playlist));
}

Programme Stage::compile(const std::string& rig_name, std::shared_ptr<const Capture> rig, Playlist playlist) {
  std::vector<std::shared_ptr<const Take>> takes;
  for (Item& item : playlist.items) {
    item.id = next_item_id_ + takes.size();
    under_path(index_path("items", takes.size()), [&] {
      const LibraryClip& clip = *under_path("clip", [&] { return &library_.find(item.clip); });
      takes.push_back(library_.take(clip, rig, item.mirror));
    });
  }
  auto timeline = std::make_shared<const Timeline>(rig, playlist, takes);
  next_item_id_ += takes.size();
  return {rig_name, std::move(rig), std::make_shared<const Playlist>(std::move(playlist)), std::move(timeline)};
}

}  // namespace mocapd
