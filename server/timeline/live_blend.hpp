#pragma once

#include <functional>
#include <memory>

#include "timeline/foot_plan.hpp"
#include "timeline/timeline.hpp"

namespace mocapd {

/// Some motion around the moment of a live change.
struct LiveMotion {
  const Take& take;  ///< The one that it is playing.

  /// Poses it so many seconds after the change.
  std::function<void(double seconds, Pose& pose)> sample;

  bool ends_here = false;  ///< So its velocity has to be taken from before.
};

/// Blends on from the pose on display. It is a seam whose first half has already been seen and cannot change, so the
/// incoming motion starts bent by the whole gap, and its feet are planned from where they now are.
class LiveBlend {
 public:
  static constexpr double kUsualSeconds = 0.6;
  static constexpr double kLongestSeconds = 10;

  LiveBlend(const Capture& rig, const LiveMotion& outgoing, const LiveMotion& incoming, double seconds);

  /// The seconds for which it changes the pose.
  double reach() const { return reach_; }
  bool plans_feet() const { return feet_ != nullptr; }

  /// Bends a figure of the incoming motion, `seconds` after the change. Real-time safe.
  void apply(const Capture& rig, double seconds, Figure& figure) const;

 private:
  SplitOffset offset_;
  std::unique_ptr<const FootPlan> feet_;
  double reach_;
};

/// Whether the two have the same pose and velocity, so that one can follow the other with no blend.
bool move_alike(const Capture& rig, const LiveMotion& a, const LiveMotion& b);

}  // namespace mocapd
