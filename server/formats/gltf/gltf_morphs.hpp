#pragma once

#include "formats/gltf/gltf_curves.hpp"
#include "formats/gltf/gltf_document.hpp"
#include "motion/model.hpp"

namespace mocapd {

/// How the space of a glTF mesh maps to that of the model, around one vertex.
struct VertexSpace {
  glm::mat3 for_shifts{1};
  glm::mat3 for_normals{1};
};

/// Reads the morph targets of primitives. Many may share one accessor, which is read once.
class GltfMorphs {
 public:
  explicit GltfMorphs(GltfDocument& document) : document_(document) {}

  /// One target for each curve that changes a triangle of `mesh`, which was read from `primitive`.
  std::vector<MorphTarget> read(const tinygltf::Primitive& primitive, const GltfCurves::Shares& shares,
                                const Mesh& mesh, std::span<const VertexSpace> spaces);

 private:
  using Shifts = std::vector<std::pair<std::uint32_t, Vec3>>;  ///< By vertex, without those that are zero.
  using Sums = std::map<std::uint32_t, std::array<Vec3, 2>>;  ///< By vertex, the shifts of its position and its normal.

  bool add_target(const std::map<std::string, int>& target, float weight, const std::vector<bool>& is_used, Sums& sums);
  const Shifts& shifts_of(const std::map<std::string, int>& target, const std::string& attribute, std::size_t vertices);
  bool has_room_for(std::size_t shifts);

  GltfDocument& document_;
  std::map<std::pair<int, std::size_t>, Shifts> known_;  ///< By accessor and number of vertices.
  std::size_t shifts_used_ = 0;
};

}  // namespace mocapd
