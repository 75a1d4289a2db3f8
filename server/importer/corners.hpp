#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "importer/materials.hpp"
#include "importer/morph_targets.hpp"
#include "importer/skins.hpp"

namespace mocapd {

/// A corner of a face, as glTF has it.
struct Corner {
  using Triple = std::array<float, 3>;

  struct Weight {
    float share;
    std::uint32_t joint;  ///< Its place in the mesh's skin.
    auto operator<=>(const Weight&) const = default;
  };

  struct Shift {
    std::uint32_t target;
    Triple by;
    auto operator<=>(const Shift&) const = default;
  };

  Triple position{};
  Triple normal{};
  std::array<float, 2> uv{};
  std::array<float, 4> colour{};  ///< Linear.
  std::vector<Weight> weights;    ///< The largest first. They add up to 1.
  std::vector<Shift> shifts;

  auto operator<=>(const Corner&) const = default;
};

/// What deforms all the meshes of one node.
struct Deformers {
  const Skins& skins;
  InverseBinds binds;
  std::vector<BlendShape> targets;
  Matrix geometric;   ///< It takes a vertex to its node's space.
  Matrix unweighted;  ///< It takes a vertex with no weights to where the skin's first joint leaves it in its place.
};

/// One for each of assimp's vertices, of which each face has its own.
std::vector<Corner> corners_of(const aiMesh& mesh, const Deformers& deformers, const Surface& surface);

}  // namespace mocapd
