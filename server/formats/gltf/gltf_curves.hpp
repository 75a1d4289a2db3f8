#pragma once

#include "formats/gltf/gltf_nodes.hpp"
#include "formats/gltf/vrm.hpp"
#include "motion/curves.hpp"

namespace mocapd {

/// Held within the limit on a morph target's weight.
double bounded_weight(double weight);

/// The named curves of a glTF file: its VRM expressions, and then its morph targets. Morph targets of one name are one
/// curve, in however many meshes they are.
class GltfCurves {
 public:
  static constexpr std::size_t kNoCurve = static_cast<std::size_t>(-1);

  /// So much of one of a mesh's morph targets.
  struct Share {
    std::size_t target = 0;
    double weight = 1;
  };
  /// What each curve does to one mesh, by the curve's index.
  using Shares = std::map<std::size_t, std::vector<Share>>;

  GltfCurves(GltfSource& source, const GltfNodes& nodes, const Vrm& vrm);

  const std::vector<Curve>& all() const { return curves_; }

  /// For each morph target of the mesh, its curve or kNoCurve.
  std::span<const std::size_t> of_targets(int mesh) const;

  /// The curve that an animation of this node's X gives, or kNoCurve.
  std::size_t of_node(int node) const;

  const Shares& shares(int mesh) const { return meshes_[static_cast<std::size_t>(mesh)].shares; }

 private:
  struct MeshCurves {
    std::vector<std::size_t> of_targets;
    Shares shares;
  };

  std::size_t add(GltfSource& source, const std::string& name, double rest);
  void add_expression(GltfSource& source, const VrmExpression& expression);
  void add_targets(GltfSource& source, const tinygltf::Node& node, std::size_t expressions);

  std::vector<Curve> curves_;
  std::vector<MeshCurves> meshes_;
  std::map<int, std::size_t> by_node_;
};

}  // namespace mocapd
