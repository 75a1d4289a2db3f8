#pragma once

#include "stage/character.hpp"

namespace mocapd {

/// One character as it is on the tick being prepared, worked out once for all of its views. The tick thread owns it.
class Puppet {
 public:
  explicit Puppet(std::shared_ptr<const Body> body)
      : body_(std::move(body)), figure_(body_->skeleton), world_(body_->skeleton.size()) {}

  /// Real-time safe, as are the rest.
  void pose(const Playback& playback, Tick tick) {
    moment_ = playback.moment_at(tick);
    state_ = playback.state_at(moment_);
    jumps_ = playback.jumps();
    playback.evaluate(moment_, figure_);
    has_world_ = false;
  }

  const Moment& moment() const { return moment_; }
  PlayState state() const { return state_; }
  std::uint32_t jumps() const { return jumps_; }
  const Figure& figure() const { return figure_; }

  const Pose& world() {
    if (!has_world_) to_world(body_->skeleton, figure_.pose, world_);
    has_world_ = true;
    return world_;
  }

 private:
  std::shared_ptr<const Body> body_;
  Moment moment_;
  PlayState state_ = PlayState::Playing;
  std::uint32_t jumps_ = 0;
  Figure figure_;
  Pose world_;
  bool has_world_ = false;
};

}  // namespace mocapd
