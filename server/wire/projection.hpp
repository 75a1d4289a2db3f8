#pragma once

#include <vector>

#include "config/view_options.hpp"
#include "motion/segment_shape.hpp"
#include "timeline/timeline.hpp"

namespace mocapd {

/// Its columns are where the default's X, Y and Z go.
glm::mat3 matrix_for(Axes axes);

/// Takes a skeleton and its poses to the joints, axes and units that a view has asked for.
class Projection {
 public:
  Projection(const Skeleton& source, const ViewOptions& options);

  const Skeleton& skeleton() const { return skeleton_; }
  const std::vector<SegmentShape>& shapes() const { return shapes_; }

  /// It changes nothing, so the source's poses can be used as they are.
  bool is_identity() const { return is_identity_; }

  /// Some joint's parent is left out, so `local` reads the pose in the world.
  bool skips_parents() const { return skips_parents_; }

  // All of these are real-time safe. `out` has the size of `skeleton`.
  void world(const Pose& world, Pose& out) const;
  void local(const Pose& local, const Pose& world, Pose& out) const;
  void scales(std::span<const Vec3> scales, std::span<Vec3> out) const;
  GroundPoint origin(const GroundPoint& origin) const;
  /// The same as a shift, for a protocol that has no origin of its own.
  Vec3 shift_to(const GroundPoint& origin) const { return (*this)(Vec3(origin.x, 0, origin.y)); }

 private:
  Vec3 operator()(const Vec3& point) const { return axes_ * point * per_metre_; }
  Transform operator()(const Transform& transform) const;
  void add_joint(const Skeleton& source, JointIndex index, const SegmentShape& shape);

  glm::mat3 axes_;
  float handedness_;
  double metres_per_unit_;
  float per_metre_;
  Skeleton skeleton_;
  std::vector<SegmentShape> shapes_;
  std::vector<JointIndex> sources_;  ///< For each joint, its index in the source.
  std::vector<bool> keeps_parent_;
  bool skips_parents_ = false;
  bool is_identity_ = false;
};

/// Whether a view with these options has any joint of the skeleton.
bool shows_any_joint(const ViewOptions& options, const Skeleton& skeleton);

}  // namespace mocapd
