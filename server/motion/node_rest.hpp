#pragma once

#include <glm/mat4x4.hpp>

#include "motion/math.hpp"

namespace mocapd {

/// How a joint's node rests in a VRM avatar's file. A joint's own frame at rest is the world's, so this is what leads
/// back to the file's frames. It is in the file's metres, with the figure facing +Z.
struct NodeRest {
  Quat rotation = kNoRotation;         ///< In the world.
  Quat parent_rotation = kNoRotation;  ///< The same, of the node above, which need not be a joint.
  Vec3 translation{0};                 ///< In that node's frame.
  glm::mat4 world_to_parent{1};        ///< Takes a point into that node's frame, with its scale.
};

}  // namespace mocapd
