#pragma once

#include <array>
#include <functional>

#include "rig/take.hpp"

namespace mocapd {

/// A moment near a seam. At the seam itself there are two: the last of one motion and the first of the next.
struct SeamTime {
  double seconds = 0;  ///< From the seam; negative before it.
  bool after = false;

  static SeamTime before_by(double seconds) { return {-seconds, false}; }
  static SeamTime after_by(double seconds) { return {seconds, true}; }
};

/// Where a blend may change the motion. A live change has no past to change.
enum class Sides { Both, AfterOnly };

/// Two motions that meet, at a seam of a playlist or at a live change, before any blend between them.
struct SeamMotion {
  const Rig& rig;
  const Take& outgoing;
  const Take& incoming;

  /// `time.after` chooses the motion. Both are in one space.
  std::function<void(SeamTime time, Pose& pose)> sample;

  Seconds runs_on{};   ///< How long the outgoing motion is known past the seam.
  Seconds has_past{};  ///< How long the incoming one is known before it.

  /// Both play as they were made, so if one ends on the very pose that the other starts with, it was meant to.
  bool is_as_authored = false;

  Pose pose_at(SeamTime time) const;
};

/// What separates two motions at a seam: outgoing minus incoming, and how fast that is changing.
struct Gap {
  Vec3 size{0};
  Vec3 rate{0};  ///< A second.
};

/// `pose`, changed in the way that takes `from` to `to`.
Pose moved_like(Pose pose, const Pose& from, const Pose& to);

/// Both motions' poses at three moments of a seam, from which any gap can be measured.
///
/// The moments are the same for both, on whichever side of the seam both are known, so that a motion which runs on
/// unbroken has no gap at all.
class SeamPoses {
 public:
  static constexpr double kStep = 1.0 / 60;  ///< Seconds from one moment to the next.

  explicit SeamPoses(const SeamMotion& motion);

  const Pose& last() const { return outgoing_[at_seam_]; }
  const Pose& first() const { return incoming_[at_seam_]; }

  /// Neither motion is known across the seam, and both play as they were made: the ends of a cycle, above all.
  bool joins_authored_ends() const { return joins_authored_ends_; }

  /// Whether the two have the same pose and velocity, so that one can follow the other with no blend.
  bool are_alike() const;

  /// The pose one step after the seam, on the mean of the two motions' velocities.
  Pose step_on() const;

  /// Of the point that `point_of` picks from a pose. A step that touches the seam has `say_at_seam` times the other's
  /// say in the rate, which suits a point with little noise.
  template <class Pick>
  Gap position_gap(Pick point_of, float say_at_seam = 1) const {
    const auto at = [&](std::size_t n) { return point_of(outgoing_[n]) - point_of(incoming_[n]); };
    return gap_of({at(0), at(1), at(2)}, say_at_seam);
  }

  /// The same for a rotation, as a rotation vector that turns the incoming one, from the left, into the outgoing one.
  template <class Pick>
  Gap rotation_gap(Pick rotation_of) const {
    const auto at = [&](std::size_t n) {
      return rotation_vector(rotation_of(outgoing_[n]) * glm::conjugate(rotation_of(incoming_[n])));
    };
    const Vec3 size = at(at_seam_);
    return gap_of({same_way_round(at(0), size), same_way_round(at(1), size), same_way_round(at(2), size)});
  }

 private:
  /// Near a half turn, the short arc may change sides from one moment to the next.
  static Vec3 same_way_round(const Vec3& turn, const Vec3& other);

  Gap gap_of(const std::array<Vec3, 3>& sizes, float say_at_seam = 1) const;

  std::array<Pose, 3> outgoing_;
  std::array<Pose, 3> incoming_;
  std::size_t at_seam_ = 0;  ///< Which of the three moments is the seam's own.
  bool joins_authored_ends_ = false;
  float share_of_rate_ = 1;
};

}  // namespace mocapd
