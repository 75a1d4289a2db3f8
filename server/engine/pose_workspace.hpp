#pragma once

#include "program/body.hpp"
#include "timeline/playback/playback.hpp"

namespace mocapd {

/// A character as it is on the tick being prepared, worked out once for all of its views. The characters of one rig
/// take turns in one workspace, which so stays in the processor's cache. The tick thread owns it.
class PoseWorkspace {
 public:
  explicit PoseWorkspace(std::shared_ptr<const Capture> rig)
      : rig_(std::move(rig)), figure_(rig_->skeleton()), world_(rig_->skeleton().size()) {}

  /// Real-time safe, as are the rest.
  void pose(const Playback& playback, Tick tick) {
    progress_ = playback.status_at(tick);
    jumps_ = playback.jumps();
    playback.evaluate(tick, figure_);
    has_world_ = false;
  }

  const PlaybackStatus& progress() const { return progress_; }
  std::uint32_t jumps() const { return jumps_; }
  const Figure& figure() const { return figure_; }

  const Pose& world() {
    if (!has_world_) to_world(rig_->skeleton(), figure_.pose, world_);
    has_world_ = true;
    return world_;
  }

  /// For a pose that no playback gives, such as a frame of a clip.
  Figure& pose_by_hand(double playhead) {
    progress_ = {.playhead = playhead};
    has_world_ = false;
    return figure_;
  }

 private:
  std::shared_ptr<const Capture> rig_;
  PlaybackStatus progress_;
  std::uint32_t jumps_ = 0;
  Figure figure_;
  Pose world_;
  bool has_world_ = false;
};

}  // namespace mocapd
