#pragma once

#include <optional>

#include "timeline/playlist.hpp"
#include "timeline/seam/junction.hpp"
#include "timeline/transition/limb_posing.hpp"

namespace mocapd {

/// How one cut blends into the next. It does not depend on where they stand, so every repeat and pass shares it.
class Seam {
 public:
  /// The junction's rig and takes must outlive the seam. A blend is shortened to half of the shorter cut.
  Seam(const Junction& junction, const Blend& blend, double turn = 0);

  Seam(const Seam&) = delete;
  Seam& operator=(const Seam&) = delete;

  /// The seconds on each side in which it changes the pose. 0 for a hard cut.
  Seconds reach() const { return reach_; }

  const Junction& junction() const { return junction_; }
  /// The radians from the heading with which one cut ends to that with which the other starts.
  double turn() const { return turn_; }
  bool plans_limbs() const { return transition_ && transition_->plans_limbs(); }

  /// From the outgoing take's space, which `sample` works in, to the incoming one's.
  const Placement& back() const { return back_; }

  // These are real-time safe, and are for a time within reach.

  /// What is left to apply after `sample`. A crossfade leaves nothing.
  TimeInTransition transition_at(SeamTime time) const;
  void sample(SeamTime time, Pose& pose, Pose& scratch) const;
  /// Starts to fetch what those read from outside this object.
  void prefetch(SeamTime time, Prefetcher& prefetcher) const;

 private:
  /// Counted from where the two cuts really meet.
  SeamTime from_meeting(SeamTime time) const;
  void crossfade(double seconds, Pose& pose, Pose& scratch) const;

  std::array<Cut, 2> cuts_;  ///< The junction's, so that a pose reads no other memory for them.
  Junction junction_;
  Placement back_;
  double turn_;
  Seconds reach_{};
  std::optional<Transition> transition_;  ///< Without it, the seam is a crossfade or a hard cut.
};

}  // namespace mocapd
