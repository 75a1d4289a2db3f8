#pragma once

#include <string>
#include <vector>

#include "motion/clip.hpp"
#include "motion/model.hpp"

namespace mocapd {

/// A bone that is known only by how it moves vertices.
struct LooseBone {
  std::string name;
  std::vector<Transform> moves;  ///< For each frame: from where the model's vertices are, in the world.
};

/// Joins bones into a skeleton that wears `model`, whose influences count the bones, and keeps every vertex's motion.
/// A bone hangs from one with which it shares vertices, or else from the nearest. Its pivot is among those vertices,
/// where the two move apart least.
Clip recover_bones(const std::vector<LooseBone>& bones, Model model, double rate);

}  // namespace mocapd
