#pragma once

#include "config/stage_config.hpp"
#include "stage/opening_cast.hpp"
#include "stage/stage_state.hpp"

namespace mocapd {

using StageCharacters = std::vector<CharacterSettings>;

struct StageOptions {
  CueRunner run_cue = nullptr;  ///< A stage that has cues needs it.
  std::stop_token stop;
  /// Of characters and cues that could not be read. Those are left out, and these errors are thrown with the rest.
  std::vector<InputError> errors;
};

/// A library, and the characters and cues that open the show. It reads no clock and no socket.
class Stage {
 public:
  /// Throws InputError, with the JSON path at fault, or InputErrors for every character and cue that is wrong.
  explicit Stage(const StageConfig& config);
  /// The same, with the library that `config` describes already loaded.
  Stage(StageConfig config, std::shared_ptr<const Library> library, StageOptions options = {});

  const StageConfig& config() const { return config_; }
  TickRate rate() const { return context_->rate; }
  const std::shared_ptr<const Library>& library() const { return library_; }
  CompileContext& context() const { return *context_; }

  /// What the file says of each character, with its resequence file read.
  const std::shared_ptr<const StageCharacters>& characters() const { return characters_; }

  /// One of its gaits, on the rig of that one's first clip. Throws InputError, or Cancelled.
  std::shared_ptr<const Gait> gait(const std::string& name, const std::stop_token& stop = {}) const;

  /// What it says of the cues, with the playlists that they load. Null if it has no show.
  const std::shared_ptr<const CueSheet>& cues() const { return cues_; }

  /// The stage on tick 0, with `cast` in place of its own characters.
  StageState opening_with(const Cast& cast) const;

  /// The characters as they are on tick 0.
  const Cast& opening_cast() const { return opening_cast_; }

  /// Lets go of the opening cast and the library, so that clips can be freed once the show has moved on from them, and
  /// of the configuration's characters, of which there may be many.
  void release();

 private:
  CharacterSettings settings_for(const CharacterConfig& config) const;
  // These add to the options' errors.
  std::vector<WrittenCharacter> read_characters(StageOptions& options) const;
  void create_characters(std::span<WrittenCharacter> written, StageOptions& options);
  void check_aims(std::span<const WrittenCharacter> written, StageOptions& options) const;
  void check_unused_gaits(StageOptions& options) const;
  void read_cues(StageOptions& options);

  StageConfig config_;
  std::shared_ptr<const Library> library_;
  std::unique_ptr<CompileContext> context_;
  std::shared_ptr<const StageCharacters> characters_;
  std::shared_ptr<const CueSheet> cues_;
  Cast opening_cast_;
};

}  // namespace mocapd
