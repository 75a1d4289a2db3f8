#pragma once

#include <vector>

#include "rig/contacts.hpp"
#include "timeline/placement.hpp"

namespace mocapd {

/// A figure at one moment. The caller owns it, so that evaluating allocates nothing.
struct Figure {
  explicit Figure(const Skeleton& skeleton);

  /// With no scales, which take longer to make than a pose takes to sample. It can be measured, but not sent.
  explicit Figure(Pose rest);

  Pose pose;                 ///< Local, and on the stage but for `origin`.
  std::vector<Vec3> scales;  ///< The scale values of a BVA rig, or else its segment_scales.
  GroundPoint origin{0};     ///< Whole kilometres, which keep the pose's floats exact however far it has walked.
  Contacts contacts = 0;
  Pose scratch;

  /// Where the pelvis is, `origin` included.
  GroundPoint position(const Rig& rig) const;

  /// Moves a figure whose origin is zero, and gives it the origin that suits it there. Real-time safe.
  void stand(const Rig& rig, const Placement& placement);
};

}  // namespace mocapd
