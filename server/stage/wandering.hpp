#pragma once

#include <map>

#include "stage/cast.hpp"
#include "steering/crowd/crowd.hpp"

namespace mocapd {

/// The crowd of a cast: its wanderers, with every other character as an obstacle. A running show and a render both use
/// it, so they choose the same errands. One thread uses it at a time.
class Wandering {
 public:
  explicit Wandering(TickRate rate) : rate_(rate) {}

  /// Takes the cast as it is from a beat on.
  void follow(const Cast& cast, Beat now);
  bool has_wanderers() const { return !crowd_.empty(); }

  /// See Crowd::decide. `targets` are points to keep away from.
  std::vector<std::pair<CharacterId, Errand>> decide(Beat now, std::span<const GroundPoint> targets = {},
                                                     const std::function<bool(CharacterId)>& is_held = {});

 private:
  struct Obstacle {
    std::optional<GroundTrack> track;
    Beat foreseen_on = 0;
  };

  Crowd::Clock clock_of(const Playback& playback, Beat now) const;
  void foresee(const Character& character, Beat now, Obstacle& obstacle) const;

  TickRate rate_;
  Cast cast_;
  Crowd crowd_;
  std::map<CharacterId, std::uint64_t> steerings_;  ///< The id of each wanderer's.
  std::map<CharacterId, Obstacle> obstacles_;
};

/// When a layer that has taken the character over hands it back, if it has to be changed then. Only a change tells its
/// walks where the figure has been left.
std::optional<FineTick> when_to_catch_up(const Character& character);

}  // namespace mocapd
