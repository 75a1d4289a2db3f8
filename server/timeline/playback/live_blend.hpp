#pragma once

#include <atomic>
#include <mutex>

#include "timeline/transition/transition.hpp"

namespace mocapd {

/// The transition after a live change, which is solved when it is first wanted.
///
/// Where a figure goes does not depend on a blend that has ended. So a seek through hundreds of cues solves only those
/// blends that are still under way, or that another change interrupts. Any thread may use it.
class LiveBlend {
 public:
  /// `motion` is called once at most, and is then let go of.
  LiveBlend(const Rig& rig, Seconds seconds, std::function<SeamMotion()> motion)
      : seconds_(seconds),
        extent_(Transition::widest_extent(rig, seconds, kSides, kForever)),
        motion_(std::move(motion)) {}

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
  mutable std::mutex mutex_;
  mutable std::function<SeamMotion()> motion_;
  mutable std::unique_ptr<const Transition> transition_;
};

}  // namespace mocapd
