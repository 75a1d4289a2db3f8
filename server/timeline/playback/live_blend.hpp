#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "timeline/placement.hpp"
#include "timeline/transition/transition.hpp"

namespace mocapd {

/// All that a live blend depends on, wherever on the stage it is.
struct BlendInputs {
  /// The two runs' layouts, and any blend that the outgoing one is in. While these are kept, no other has their places.
  std::array<std::weak_ptr<const void>, 3> objects;
  std::vector<double> times;
  Placement incoming;  ///< In the outgoing run's space, as the next is.
  Placement earlier_blend;
  double outgoing_yaw = 0;  ///< Of that space on the stage. A figure that shares the blend turns it by the difference.

  /// Two figures that stand in different places agree only to within the rounding of their floats.
  bool is_like(const BlendInputs& other) const;
};

/// The transition after a live change, which is solved when it is first wanted.
///
/// Where a figure goes does not depend on a blend that has ended. So a seek through hundreds of cues solves only those
/// blends that are still under way, or that another change interrupts. A crowd's figures that are in step share
/// one. Any thread may use it.
class LiveBlend {
 public:
  /// The one that is in use with the same inputs, or else a new one.
  static std::shared_ptr<const LiveBlend> shared(const Rig& rig, Seconds seconds, BlendInputs inputs,
                                                 std::function<SeamMotion()> motion);

  /// `motion` is called once at most, and is then let go of.
  LiveBlend(const Rig& rig, Seconds seconds, BlendInputs inputs, std::function<SeamMotion()> motion)
      : seconds_(seconds),
        extent_(Transition::widest_extent(rig, seconds, kSides, kForever)),
        motion_(std::move(motion)),
        inputs_(std::move(inputs)) {}

  const BlendInputs& inputs() const { return inputs_; }
  Seconds seconds() const { return seconds_; }

  /// It does no more than this. Real-time safe.
  const Transition::Extent& extent() const { return extent_; }

  bool is_solved() const { return is_solved_.load(std::memory_order_acquire); }

  /// Real-time safe once it has been called.
  const Transition& solved() const {
    if (is_solved()) return *transition_;
    const std::scoped_lock lock(mutex_);
    if (!transition_) transition_ = std::make_unique<const Transition>(motion_(), seconds_, kSides, kForever);
    motion_ = nullptr;
    is_solved_.store(true, std::memory_order_release);
    return *transition_;
  }

 private:
  static constexpr Sides kSides = Sides::AfterOnly;

  Seconds seconds_;
  Transition::Extent extent_;
  mutable std::atomic<bool> is_solved_ = false;
  mutable std::unique_ptr<const Transition> transition_;
  mutable std::mutex mutex_;
  mutable std::function<SeamMotion()> motion_;
  BlendInputs inputs_;
};

}  // namespace mocapd
