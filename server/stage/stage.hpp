#pragma once

#include "config/stage_config.hpp"
#include "stage/draft.hpp"

namespace mocapd {

using StageCharacters = std::vector<CharacterSettings>;

/// A library and the characters that open the show. It reads no clock and no socket.
class Stage {
 public:
  /// Throws InputError, with the JSON path at fault.
  explicit Stage(const StageConfig& config);

  /// The same, with the library that `config` describes already loaded.
  Stage(StageConfig config, std::shared_ptr<const Library> library, const std::stop_token& stop = {});

  const StageConfig& config() const { return config_; }
  TickRate rate() const { return context_->rate; }
  const std::shared_ptr<const Library>& library() const { return library_; }
  CompileContext& context() const { return *context_; }

  /// What the file says of each character, with its resequence file read.
  const std::shared_ptr<const StageCharacters>& characters() const { return characters_; }

  /// The characters as they are on tick 0.
  const Cast& opening_cast() const { return opening_cast_; }

  /// Lets go of the opening cast and the library, so that clips can be freed once the show has moved on from them.
  void release();

 private:
  CharacterSettings settings_for(const CharacterConfig& config) const;

  StageConfig config_;
  std::shared_ptr<const Library> library_;
  std::unique_ptr<CompileContext> context_;
  std::shared_ptr<const StageCharacters> characters_;
  Cast opening_cast_;
};

/// Reads a stage file, loads the clips that it names and compiles its playlists. Clips that `earlier` has are not read
/// again. Whatever is wrong with any of them throws InputError with the file, the line and the JSON path.
Stage load_stage(const std::filesystem::path& path, const Library* earlier = nullptr, const std::stop_token& stop = {});

}  // namespace mocapd
