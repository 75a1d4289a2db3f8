#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "program/body.hpp"

namespace mocapd {

/// Where the characters are that a subscriber wants. It is in the axes and units of the subscription's options.
struct Vicinity {
  glm::dvec3 point{0};
  double radius = 0;  ///< Along the ground.
};

/// The characters that have been found in a vicinity, in the order of their ids. Null stands for every character.
using Nearby = std::shared_ptr<const std::vector<CharacterId>>;

inline bool includes(const Nearby& nearby, CharacterId character) {
  return !nearby || std::ranges::binary_search(*nearby, character);
}

}  // namespace mocapd
