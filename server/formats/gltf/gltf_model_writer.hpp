#pragma once

#include <span>

#include "glb/glb_builder.hpp"
#include "motion/model.hpp"

namespace mocapd {

/// A node of the file whose mesh has morph targets.
struct MorphedNode {
  int node = 0;
  std::vector<std::size_t> curves;  ///< For each of those targets.
};

/// Adds the model's skin and meshes to a file whose nodes from `first_joint` on are its joints. Each curve gets a morph
/// target of its name, if need be one that moves nothing. `warnings` gains what is left out.
std::vector<MorphedNode> add_model(GlbBuilder& glb, int first_joint, Model model, std::span<const Curve> curves,
                                   std::vector<std::string>& warnings);

}  // namespace mocapd
