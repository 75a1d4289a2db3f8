#pragma once

#include "timeline/cut.hpp"
#include "timeline/placement.hpp"
#include "timeline/transition/seam_poses.hpp"

namespace mocapd {

/// Two cuts end to end, as captured. All that concerns a seam is in the space of the outgoing cut's take.
struct Junction {
  const Rig* rig = nullptr;
  const Cut* from = nullptr;
  const Cut* to = nullptr;
  Placement into;  ///< From the incoming take's space to the outgoing one's.
  Seconds lead{};  ///< How long before the outgoing cut's end the two really meet. Times count from there.

  // `time.after` chooses the cut. Each carries on past the seam as its take does. These are real-time safe.

  const Cut& cut_at(SeamTime time) const { return time.after ? *to : *from; }

  Seconds seconds_in_cut(SeamTime time) const {
    return time.after ? Seconds(time.seconds) - lead : from->duration() - lead + Seconds(time.seconds);
  }

  void sample(SeamTime time, Pose& pose) const {
    cut_at(time).sample_motion(seconds_in_cut(time), pose);
    if (time.after) place(*rig, into, pose);
  }

  /// It refers to this junction, which must outlive it.
  SeamMotion motion() const;

  /// How far a seam may reach on each side without meeting the next.
  Seconds room() const { return std::min(from->duration(), to->duration()) / 2 - lead; }
};

}  // namespace mocapd
