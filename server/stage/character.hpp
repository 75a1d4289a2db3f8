#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "stage/stage_config.hpp"
#include "timeline/playback.hpp"

namespace mocapd {

using CharacterId = std::uint32_t;

/// The body that a character shows its subscribers.
struct Body {
  std::string rig_name;
  std::shared_ptr<const Capture> rig;
  Skeleton skeleton;  ///< The rig's, with the character's own joint names and any channels that it has gained.
  std::uint32_t revision = 1;
};

/// A playlist that is ready to be put on a character.
struct Programme {
  std::string rig_name;
  std::shared_ptr<const Capture> rig;
  std::shared_ptr<const Playlist> playlist;
  std::shared_ptr<const Timeline> timeline;
};

/// One figure on the stage. It is a value: a change makes a new one, and the tick thread reads the old one undisturbed.
struct Character {
  CharacterId id = 0;
  std::string name;
  std::optional<Place> place;
  bool autoplay = true;
  std::map<std::string, std::string> rename;

  std::shared_ptr<const Playlist> playlist = std::make_shared<Playlist>();
  std::uint64_t playlist_revision = 0;

  // Both are absent until it has a rig.
  std::shared_ptr<const Body> body;
  std::optional<Playback> playback;

  /// Starts `programme` on `tick`, from where the figure stands if it is already on the stage.
  /// Throws InputError if `rename` does not fit the rig.
  Character with_programme(const Programme& programme, TickRate rate, Tick tick) const;
};

using Cast = std::vector<std::shared_ptr<const Character>>;

/// The index of the character with this name. Throws InputError if there is none.
std::size_t find_character(const Cast& cast, const std::string& name);

/// The same, but a stage with one character needs no name.
std::size_t find_character_or_only(const Cast& cast, const std::optional<std::string>& name);

}  // namespace mocapd
