#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "program/aims/aim_settings.hpp"
#include "program/layers/layer_settings.hpp"
#include "steering/crowd/wander.hpp"
#include "timeline/playlist.hpp"

namespace mocapd {

inline constexpr std::size_t kMostCharacters = 32'768;          ///< On one server.
inline constexpr std::size_t kMostWrittenCharacters = 131'072;  ///< In a stage file, which shards may share.

struct Place {
  double x = 0;  ///< Metres.
  double z = 0;
  double yaw = 0;  ///< Degrees: 0 faces +Z and 90 faces +X.

  Placement stance() const { return Placement::taking(GroundPoint(0), {x, z}, to_radians(yaw)); }
  bool operator==(const Place&) const = default;
};

/// What a character is made from.
struct CharacterSettings {
  std::string name;
  std::optional<std::string> rig;
  std::optional<Place> place;
  bool autoplay = true;
  std::map<std::string, std::string> rename;  ///< New joint names by old.
  Playlist playlist;
  bool relaxed_hands = true;  ///< Fingers that a clip does not pose are curled a little, and not straight.
  std::vector<LayerSettings> layers;
  std::vector<AimSettings> aims;
  std::string gait;  ///< Its name, or empty.
  std::optional<WanderSettings> wander;
};

/// Of the characters that a `count` makes, which are numbered from 1. Without one, it is the name alone.
inline std::vector<std::string> names_of_copies(const std::string& name, std::optional<std::size_t> count) {
  if (!count) return {name};
  std::vector<std::string> names;
  names.reserve(*count);
  for (std::size_t number = 1; number <= *count; ++number) names.push_back(name + "-" + std::to_string(number));
  return names;
}

}  // namespace mocapd
