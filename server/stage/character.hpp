#pragma once

#include <cassert>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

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
  std::string gait_name;  ///< Empty if it has none.
  std::shared_ptr<const Gait> gait;

  std::shared_ptr<const Playlist> playlist = std::make_shared<Playlist>();
  std::uint64_t playlist_revision = 0;

  // Both are null until it has a rig.
  std::shared_ptr<const Body> body;
  std::shared_ptr<const Program> program;

  /// The names of its latest layers that end by themselves, whether or not they have.
  std::vector<std::string> gestures;
  static constexpr std::size_t kMostGestures = 64;

  /// Throws InputError if `rename` does not fit the rig.
  void take_rig(const std::string& rig_name, const std::shared_ptr<const Rig>& rig);

  /// Sets the program's base and the playlist, and gains whatever channels they take. It must have a body.
  /// A wanderer whose playback is not steered goes on wandering: from its place if that has jumped.
  void take_playback(Playback next, FineTick now);

  /// Gives it a changed copy of its program, and whatever channels that takes.
  void change_program(FineTick now, const std::function<void(Program&)>& change);

  /// Takes over from what is shown. See Playback::steered.
  void steer(Steering steering, FineTick now);
  std::optional<Steering::Kind> steering() const {
    return program && program->base.steering() ? std::optional(program->base.steering()->kind) : std::nullopt;
  }
  /// With its gait, which it must have.
  Walk standing_at(const Placement& stance) const;

  /// Has its steering know the walk that a controller or its crowd has it on. It changes no pose.
  void follow_live_walk(FineTick now);

  /// Drops the layers and aims that have gone by `now`. It changes no later pose, and comes before every change.
  void catch_up(FineTick now);

  /// Has its layers and aims begin as those of a character that has just come on.
  void open(FineTick now);

  /// Takes a playback of `timeline` that starts from its place at `time`, paused unless it has `autoplay`.
  void start(const std::shared_ptr<const Timeline>& timeline, TickRate rate, FineTick time);

  /// The same with any playback. Its layers and aims begin again with it, but for a passing gesture.
  void start(Playback playback, FineTick time);

  /// The base of its program, which it must have.
  const Playback& playback() const {
    assert(program);
    return program->base;
  }

  // Both are empty until it has a rig.
  std::span<const Layer> layers() const { return program ? std::span(program->layers) : std::span<const Layer>(); }
  std::span<const Aim> aims() const { return program ? std::span(program->aims) : std::span<const Aim>(); }

  IdleFingers idle_fingers() const { return relaxed_hands ? IdleFingers::Relaxed : IdleFingers::Straight; }

  void note_gesture(const std::string& layer);
  bool has_had_gesture(const std::string& layer) const;

  std::optional<Placement> start_stance() const { return place ? std::optional(place->stance()) : std::nullopt; }
  /// Where `timeline` stands when it is sought or stopped.
  Placement home_for(const Timeline& timeline) const;

  /// What would make it again, with this playlist. A passing gesture is no part of that.
  CharacterSettings settings(Playlist with) const;
};

}  // namespace mocapd
