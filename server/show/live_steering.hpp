#pragma once

#include <set>
#include <stop_token>

#include "inputs/targets.hpp"
#include "show/stage_editor.hpp"
#include "show/walk_signal.hpp"
#include "stage/played_stage.hpp"

namespace mocapd {

/// Makes the walks of wanderers, and of figures that follow a velocity, a little before they are shown. The tick only
/// plays them, and none of them is saved.
class LiveSteering {
 public:
  /// With no new velocity for this long, a figure stops.
  static constexpr Seconds kLapse = 0.5_s;

  LiveSteering(StageEditor& editor, Broadcaster& broadcaster, const Targets& targets);

  /// In metres a second. It counts only while the character is steered by velocity. Any thread but the tick's may call
  /// it.
  void set_velocity(CharacterId id, const GroundPoint& velocity);

  /// One thread calls it again and again. False if nobody needs it to be soon. Throws Cancelled.
  bool look(const std::stop_token& stop);

 private:
  struct WantedVelocity {
    GroundPoint velocity{0};
    Seconds set_at{};  ///< On the server's clock.
  };

  struct Steered {
    std::shared_ptr<const Program> program;
    WalkPair walks;
    std::optional<GroundPoint> velocity;  ///< That its latest walk was made for.
  };

  void take_crowd(const std::shared_ptr<const CrowdAtSeek>& crowd);
  void follow(const Cast& cast);
  /// Those that a cue or a scheduled change is about to take on from wherever it believes them to be.
  std::set<CharacterId> about_to_change(const Plan& plan, Tick tick) const;
  void follow_velocity(CharacterId id, Steered& steered, FineTick time);
  void follow_crowd(FineTick time, const std::set<CharacterId>& held);
  void add_walk(Steered& steered, Walk walk);
  void publish();
  /// Tells the stage where these figures have got to, and where any are that a layer has handed back.
  void catch_up(const std::set<CharacterId>& changing, FineTick time, const std::stop_token& stop);

  StageEditor& editor_;
  Broadcaster& broadcaster_;
  const Targets& targets_;
  TickRate rate_;

  std::mutex mutex_;  ///< For the next member.
  std::map<CharacterId, WantedVelocity> wanted_;

  Cast cast_;
  std::map<CharacterId, Steered> steered_;
  std::map<CharacterId, FineTick> catch_ups_;
  std::shared_ptr<const CrowdAtSeek> sought_;  ///< The last that was taken.
  Wandering wandering_;
  Beat beat_ = 0;  ///< The next.
  std::shared_ptr<WalkSignal> signal_ = std::make_shared<WalkSignal>();
  bool has_news_ = false;
};

}  // namespace mocapd
