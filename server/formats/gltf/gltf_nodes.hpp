#pragma once

#include <optional>

#include <glm/mat4x4.hpp>

#include "formats/gltf/gltf_source.hpp"
#include "motion/skeleton.hpp"

namespace mocapd {

/// A node's transform from its parent.
struct NodePose {
  glm::dvec3 translation{0};
  glm::dquat rotation{1, 0, 0, 0};
  glm::dvec3 scale{1};
  std::optional<glm::dmat4> matrix;  ///< In place of the three, for a node that nothing animates.
};

/// The tree of a glTF file's nodes.
class GltfNodes {
 public:
  /// With `turns_about`, the whole scene is given half a turn about Y. Throws InputError.
  GltfNodes(GltfSource& source, bool turns_about);

  std::size_t size() const { return parents_.size(); }
  /// kNoJoint for a root.
  std::size_t parent(std::size_t node) const { return parents_[node]; }

  /// Parents first.
  std::span<const std::size_t> in_order() const { return order_; }
  /// The same, without those that only another scene than the file's own has.
  std::span<const std::size_t> shown() const { return shown_; }
  bool is_shown(std::size_t node) const { return is_shown_[node]; }

  const std::vector<NodePose>& rest() const { return rest_; }
  const std::vector<glm::dmat4>& rest_in_world() const { return rest_world_; }

  /// Fills in `world` for the nodes in `order`, which has the parents of each before it.
  void find_world(const std::vector<NodePose>& poses, std::span<const std::size_t> order,
                  std::vector<glm::dmat4>& world) const;

 private:
  void find_parents(const GltfSource& source);
  void find_shown(GltfSource& source);

  glm::dmat4 above_roots_{1};
  std::vector<std::size_t> parents_;
  std::vector<std::size_t> order_;
  std::vector<std::size_t> shown_;
  std::vector<bool> is_shown_;
  std::vector<NodePose> rest_;
  std::vector<glm::dmat4> rest_world_;
};

/// From glTF's x y z w, which may not have unit length.
inline glm::dquat unit_rotation(std::span<const double> q) {
  return glm::normalize(glm::dquat(q[3], q[0], q[1], q[2]));
}

/// The rotation of a matrix, without its scale.
glm::dquat rotation_of(const glm::dmat4& matrix);

/// The same with its shift.
inline Transform rigid_part(const glm::dmat4& matrix) { return {Vec3(matrix[3]), Quat(rotation_of(matrix))}; }

}  // namespace mocapd
