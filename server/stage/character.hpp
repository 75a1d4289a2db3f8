#pragma once

#include <cassert>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "config/character_settings.hpp"
#include "program/program.hpp"

namespace mocapd {

/// One figure on the stage. It is a value: a change makes a new one, and other threads read the old one undisturbed.
struct Character {
  CharacterId id = 0;
  std::string name;
  std::optional<Place> place;
  bool autoplay = true;
  std::map<std::string, std::string> rename;
  bool relaxed_hands = true;

  std::shared_ptr<const Playlist> playlist = std::make_shared<Playlist>();
  std::uint64_t playlist_revision = 0;

  // Both are null until it has a rig.
  std::shared_ptr<const Body> body;
  std::shared_ptr<const Program> program;

  /// Throws InputError if `rename` does not fit the rig.
  void take_rig(const std::string& rig_name, const std::shared_ptr<const Rig>& rig);

  /// Sets the program's base and the playlist, and gains whatever channels they take. It must have a body.
  void take_playback(Playback next);

  /// Takes a playback of `timeline` that starts from its place at `time`, paused unless it has `autoplay`.
  void start(const std::shared_ptr<const Timeline>& timeline, TickRate rate, FineTick time);

  /// The base of its program, which it must have.
  const Playback& playback() const {
    assert(program);
    return program->base;
  }

  /// Where `timeline` stands when it is sought or stopped.
  Placement home_for(const Timeline& timeline) const;

  /// What would make it again, with this playlist.
  CharacterSettings settings(Playlist with) const;
};

}  // namespace mocapd
