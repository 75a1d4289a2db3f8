#pragma once

#include <array>

#include "timeline/cut.hpp"
#include "timeline/placement.hpp"

namespace mocapd {

/// A moment near a seam. At the seam itself there are two: the last of one cut and the first of the next.
struct SeamTime {
  double seconds = 0;  ///< From the seam; negative before it.
  bool after = false;

  static SeamTime before_by(double seconds) { return {-seconds, false}; }
  static SeamTime after_by(double seconds) { return {seconds, true}; }
};

/// Two cuts end to end, as captured. All that concerns a seam is in the space of the outgoing cut's take.
struct Junction {
  const Capture* rig = nullptr;
  const Cut* from = nullptr;
  const Cut* to = nullptr;
  Placement into;   ///< From the incoming take's space to the outgoing one's.
  double lead = 0;  ///< Seconds before the outgoing cut's end at which the two really meet. Times count from there.

  /// `time.after` chooses the cut. Each carries on past the seam as its take does. Real-time safe.
  void sample(SeamTime time, Pose& pose) const {
    if (!time.after) return from->sample_motion(from->duration() - lead + time.seconds, pose);
    to->sample_motion(time.seconds - lead, pose);
    place(*rig, into, pose);
  }

  Pose pose_at(SeamTime time) const {
    Pose pose(rig->skeleton().size());
    sample(time, pose);
    return pose;
  }

  /// How far a seam may reach on each side without meeting the next.
  double room() const { return std::min(from->duration(), to->duration()) / 2 - lead; }
};

/// What separates two motions at a seam: outgoing minus incoming, and how fast that is changing.
struct Gap {
  Vec3 size{0};
  Vec3 rate{0};  ///< A second.
};

/// `pose`, changed in the way that takes `from` to `to`.
Pose moved_like(Pose pose, const Pose& from, const Pose& to);

/// Both cuts' poses at a seam, a moment before it and a moment after, from which any gap can be measured.
class SeamPoses {
 public:
  using Three = std::array<Pose, 3>;

  explicit SeamPoses(const Junction& junction);

  /// From poses that are `step` seconds apart.
  SeamPoses(Three outgoing, Three incoming, float step)
      : step_(step), outgoing_(std::move(outgoing)), incoming_(std::move(incoming)) {}

  const Pose& last() const { return outgoing_[1]; }
  const Pose& first() const { return incoming_[1]; }

  /// Of the point that `point_of` picks from a pose.
  template <class Pick>
  Gap position_gap(Pick point_of) const {
    const auto at = [&](std::size_t n) { return point_of(outgoing_[n]) - point_of(incoming_[n]); };
    return {at(1), (at(2) - at(0)) / (2 * step_)};
  }

  /// The same for a rotation, as a rotation vector that turns the incoming one, from the left, into the outgoing one.
  template <class Pick>
  Gap rotation_gap(Pick rotation_of) const {
    const auto at = [&](std::size_t n) {
      return rotation_vector(rotation_of(outgoing_[n]) * glm::conjugate(rotation_of(incoming_[n])));
    };
    const Vec3 size = at(1);
    return {size, (same_way_round(at(2), size) - same_way_round(at(0), size)) / (2 * step_)};
  }

 private:
  /// Near a half turn, the short arc may change sides from one moment to the next.
  static Vec3 same_way_round(const Vec3& turn, const Vec3& other);

  float step_;
  Three outgoing_;
  Three incoming_;
};

}  // namespace mocapd
