#pragma once

#include "stage/character.hpp"
#include "stage/library.hpp"
#include "stage/stage_config.hpp"

namespace mocapd {

/// A library and the characters that open the show. It reads no clock and no socket. One thread uses it at a time.
class Stage {
 public:
  /// Throws InputError, with the JSON path at fault.
  explicit Stage(const StageConfig& config);

  /// The same, with the library that `config` describes already loaded.
  Stage(StageConfig config, Library library);

  const StageConfig& config() const { return config_; }
  TickRate rate() const { return TickRate(config_.tick_rate); }
  const Library& library() const { return library_; }

  /// The characters as they are on tick 0.
  const Cast& opening_cast() const { return opening_cast_; }

  /// Compiles a playlist for a character, whose rig is the first item's unless it has one, and gives its items ids.
  /// Throws InputError, with a path such as `items[2].out`.
  Programme compile(const Character& character, Playlist playlist);

 private:
  Programme compile(const std::string& rig_name, std::shared_ptr<const Capture> rig, Playlist playlist);
  Character open(const CharacterConfig& config);

  StageConfig config_;
  Library library_;
  Cast opening_cast_;
  ItemId next_item_id_ = 1;
};

}  // namespace mocapd
