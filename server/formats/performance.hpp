#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

#include "motion/clip.hpp"
#include "motion/clip_space.hpp"
#include "rig/mapping/humanoid_map.hpp"

namespace mocapd {

struct PerformedFrame {
  Pose pose;                 ///< Local.
  std::vector<Vec3> scales;  ///< Used only if the skeleton has a scale label.
  glm::dvec3 origin{0};      ///< Added to the roots, in doubles.
};

/// Motion on its way to a file. Frames are made on demand, so a long one need not fit in memory.
struct Performance {
  Skeleton skeleton;
  double rate = 1;
  std::size_t frames = 1;
  std::optional<double> metres_per_unit;
  SignedAxis up;

  /// Fills in a frame that already has the skeleton's size.
  std::function<void(std::size_t index, PerformedFrame& frame)> make_frame;

  /// Gives a mannequin the shape of a person, if no bone is missing.
  HumanoidMap humanoid_map;
  /// The local pose in which that mannequin is made. Without it, one is found from the frames.
  std::optional<Pose> t_pose;

  void for_each_frame(const std::function<void(std::size_t index, const PerformedFrame& frame)>& visit) const;
};

/// One of several that share a file. They have the same rate, length, unit and axes.
struct NamedPerformance {
  std::string name;
  Performance performance;
};

/// `clip` from `start` to `end`, both included, at `rate`. The clip must outlive the result.
Performance perform(const Clip& clip, Seconds start, Seconds end, double rate);

/// One frame: the offsets with no rotation.
Performance at_rest(Performance performance);

/// With lengths in units of `metres`. The performance's own unit must be known.
Performance in_units(Performance performance, double metres);

/// With `up` as the axis that is up. See AxisChange for `with_joints`.
Performance turned_up(Performance performance, SignedAxis up, bool with_joints);

/// Making a frame throws Cancelled once `stop` has been asked for.
Performance cancellable(Performance performance, std::stop_token stop);

}  // namespace mocapd
