#pragma once

#include "program/evaluation.hpp"

namespace mocapd {

/// A character as it is on the tick being prepared, worked out once for all of its views. The characters of one rig
/// take turns in a few workspaces, which so stay in the processor's cache. One thread uses it at a time.
class PoseWorkspace {
 public:
  explicit PoseWorkspace(std::shared_ptr<const Rig> rig)
      : rig_(std::move(rig)),
        figure_(rig_->skeleton),
        world_(rig_->skeleton.size()),
        projected_(world_),
        projected_scales_(world_.size()) {
    figure_.gained_curves.reserve(kMostGainedCurves);
  }

  /// Real-time safe, as are the rest. The evaluation is of its rig, and has been located at the time of `now`.
  void begin(Evaluation& evaluation, const ProgramTime& now) {
    status_ = as_shown(evaluation.status(), now);
    item_ = evaluation.item();
    jumps_ = evaluation.jumps() + now.jumps;
    show_time_ = now.show_time();
    has_world_ = false;
    evaluation.begin(figure_);
  }

  /// Every step of an evaluation. `surroundings` have the time of `now`.
  void pose(const Program& program, const ProgramTime& now, const Surroundings& surroundings,
            EvaluationScratch& scratch) {
    Evaluation evaluation;
    evaluation.follow(program);
    evaluation.locate(surroundings);
    begin(evaluation, now);
    Evaluation::finish(std::array{&evaluation}, scratch);
  }

  /// For a program that has neither layers nor aims.
  void pose(const Program& program, Tick tick) {
    EvaluationScratch unused;
    pose(program, tick, {tick}, unused);
  }

  const PlaybackStatus& status() const { return status_; }
  /// 0 if none is playing.
  ItemId item() const { return item_; }
  std::uint32_t jumps() const { return jumps_; }
  const std::optional<FineTick>& show_time() const { return show_time_; }
  const Figure& figure() const { return figure_; }

  const Pose& world() {
    if (!has_world_) to_world(rig_->skeleton, figure_.pose, world_);
    has_world_ = true;
    return world_;
  }

  // Room for what one view makes of some or all of the joints.

  Pose& projected(std::size_t joints) {
    projected_.positions.resize(joints);
    projected_.rotations.resize(joints);
    return projected_;
  }
  std::span<Vec3> projected_scales() { return projected_scales_; }

 private:
  std::shared_ptr<const Rig> rig_;
  PlaybackStatus status_;
  ItemId item_ = 0;
  std::uint32_t jumps_ = 0;
  std::optional<FineTick> show_time_;
  Figure figure_;
  Pose world_;
  bool has_world_ = false;
  Pose projected_;
  std::vector<Vec3> projected_scales_;
};

}  // namespace mocapd
