#pragma once

// What the VRM extensions of a glTF file say: `VRM` (0.x), `VRMC_vrm` (1.0) and `VRMC_vrm_animation`.

#include <map>
#include <string>
#include <vector>

#include "formats/gltf/gltf_source.hpp"

namespace mocapd {

/// A face that an avatar can make, or that an animation asks for.
struct VrmExpression {
  /// One of the morph targets that make it.
  struct Bind {
    int mesh = -1;
    int target = -1;
    double weight = 1;
  };

  std::string name;  ///< A preset has its name in VRM 1.
  std::vector<Bind> binds;
  int node = -1;  ///< In an animation, the node whose X is its value.
};

struct Vrm {
  std::map<std::string, int> bones;  ///< Nodes, by mocapd's names of bones. Empty if the file is no VRM.
  std::vector<VrmExpression> expressions;
  int gaze_node = -1;  ///< In an animation, the node that turns the eyes.
  bool faces_minus_z = false;
  bool is_animation = false;
};

/// Throws InputError if it names a node that is not there.
Vrm read_vrm(const GltfSource& source);

}  // namespace mocapd
