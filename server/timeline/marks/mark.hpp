#pragma once

#include <optional>
#include <string>
#include <vector>

#include <glm/vec2.hpp>

namespace mocapd {

inline constexpr std::size_t kMostViaPoints = 64;

/// Where a figure is sent. Points are metres along X and Z on the stage.
struct Mark {
  std::optional<glm::dvec2> to;  ///< Without it there is no mark.
  std::vector<glm::dvec2> via;
  std::optional<double> yaw;        ///< Degrees. With neither this nor `faced`, it faces the way that it came.
  std::string character;            ///< Whom it is to face.
  std::optional<glm::dvec2> faced;  ///< Where that character is.
  std::optional<double> pace;       ///< Metres a second.

  bool operator==(const Mark&) const = default;
};

}  // namespace mocapd
