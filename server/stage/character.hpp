#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "config/character_settings.hpp"
#include "program/body.hpp"
#include "timeline/playback/playback.hpp"

namespace mocapd {

/// One figure on the stage. It is a value: a change makes a new one, and the tick thread reads the old one undisturbed.
struct Character {
  CharacterId id = 0;
  std::string name;
  std::optional<Place> place;
  bool autoplay = true;
  std::map<std::string, std::string> rename;
  bool relaxed_hands = true;

  std::shared_ptr<const Playlist> playlist = std::make_shared<Playlist>();
  std::uint64_t playlist_revision = 0;

  // Both are absent until it has a rig.
  std::shared_ptr<const Body> body;
  std::optional<Playback> playback;

  /// Throws InputError if `rename` does not fit the rig.
  void take_rig(const std::string& rig_name, const std::shared_ptr<const Capture>& rig);

  /// Sets the playback and its playlist, and gains whatever channels that takes. It must have a body.
  void take_playback(Playback next);

  /// Where `timeline` stands when it is sought or stopped.
  Placement home_for(const Timeline& timeline) const;
};

using Cast = std::vector<std::shared_ptr<const Character>>;

/// Null if there is none.
const Character* character_with_id(const Cast& cast, CharacterId id);
const Character* character_named(const Cast& cast, const std::string& name);

/// The index of the character with this name. Throws InputError if there is none.
std::size_t find_character(const Cast& cast, const std::string& name);

/// The same, but a stage with one character needs no name.
std::size_t find_character_or_only(const Cast& cast, const std::optional<std::string>& name);

}  // namespace mocapd
