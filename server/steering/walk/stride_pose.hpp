#pragma once

#include "timeline/placement.hpp"
#include "timeline/transition/curve_gaps.hpp"

namespace mocapd {

/// A local pose with three more entries at its end: the pelvis and the two ankles, in the world. Mixing two of these
/// moves the feet as feet, where mixing the joints of the legs would swing them through the floor.
///
/// An ankle's height is that of its sole. See `level_of`.
class StridePose {
 public:
  explicit StridePose(const Rig& rig);

  /// `pose` is an ordinary one.
  void take(const Rig& rig, const Pose& pose);
  /// Gives an ordinary one, with the pelvis in its place. The legs are yet to be brought to the ankles.
  void give(const Rig& rig, Pose& pose) const;

  void mix_towards(const StridePose& other, float share);

  JointIndex pelvis() const { return all.size() - 3; }
  JointIndex ankle(std::size_t side) const { return all.size() - 2 + side; }

  Pose all;
};

/// What is left of the difference between two motions, after one has jumped to the other.
class JumpOffset {
 public:
  enum class Onset {
    Gentle,  ///< It starts with no acceleration.
    AtOnce,  ///< It is one that was already dying away. A walk that is planned again and again would never shed it.
  };

  /// Each motion is given at the jump, and `step` before it.
  JumpOffset(const StridePose& shown, const StridePose& shown_before, const StridePose& next,
             const StridePose& next_before, Seconds step, Onset onset);

  void add_to(StridePose& pose, Seconds since) const;

 private:
  std::vector<float> turns_;  ///< Rows x, y and z of each gap in rotation, then the same of its rate.
  std::vector<Vec3> shifts_;
  std::vector<Vec3> shift_rates_;
  CurveGaps curves_;
  Onset onset_;
};

}  // namespace mocapd
