#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "timeline/playback/passage.hpp"
#include "timeline/playback/steering.hpp"
#include "timeline/tick.hpp"

namespace mocapd {

/// A pose that is held in place of the motion, for calibration.
enum class HeldPose { None, Rest, TPose };
inline constexpr std::array<std::string_view, 3> kHeldPoseNames = {"none", "rest", "t_pose"};

/// What a restart needs in order to resume: the playing item, and where its start stands.
struct ResumePoint {
  ItemId item = 0;
  std::uint64_t pass = 0;
  bool finished = false;
  Placement figure;                         ///< See Run::figure_placement.
  Seconds seconds{};                        ///< Into the item.
  bool released = false;                    ///< See TimeInPlay.
  std::optional<GroundPoint> tether_point;  ///< See Playback.
};

/// The same for a clip that has been cut in, while the playlist waits at its own resume point.
struct InterludePoint {
  Item item;
  Placement figure;      ///< At its start. See Run::figure_placement.
  Seconds seconds{};     ///< Into it.
  Seconds blend_back{};  ///< From its end into the playlist.
};

/// The same for steering.
struct SteeringPoint {
  Steering::Kind kind = Steering::Kind::To;
  Placement stance;  ///< See Waypoint.
  Mark mark;         ///< What is left of it.
};

/// A timeline on the stage: where it stands, and where its playhead was on one tick. That fixes the figure for every
/// later tick. It is a value; each change gives a new one that starts on the tick that is given.
///
/// A loop that is kept `within` a distance has a tether point, which is where it started. Changes that blend keep that
/// point, and add the turns that bring the loop back to it. In the same way, a change that puts the figure somewhere
/// else than its marks were planned from has the next of them planned again.
class Playback {
 public:
  using TimelinePointer = std::shared_ptr<const Timeline>;

  static constexpr double kSlowest = 0.01;
  static constexpr double kFastest = 100;

  /// At playhead 0. `home` is where the timeline stands whenever it is sought or stopped.
  Playback(TimelinePointer timeline, const Placement& home, TickRate rate, FineTick tick, bool paused);

  /// From playhead 0 on tick 0, with every `until_next` item played once, as a render needs.
  static Playback unattended(TimelinePointer timeline, const Placement& home, TickRate rate);

  /// As it was compiled.
  const Timeline& timeline() const { return *timeline_; }
  const TimelinePointer& shared_timeline() const { return timeline_; }
  /// With the walks that are really taken in the pass that is playing.
  const Timeline& timeline_at(FineTick tick) const;
  const std::optional<Steering>& steering() const { return steering_; }
  bool is_steered_live() const { return steering_ && steering_->is_live(); }
  const std::optional<Suspension>& suspension() const { return clock_.suspension; }
  TickRate rate() const { return clock_.rate; }
  bool is_suspended() const { return clock_.suspension.has_value(); }
  bool is_paused() const { return clock_.is_paused; }
  double speed() const { return clock_.speed; }
  HeldPose held_pose() const { return held_; }

  /// How many times the figure has jumped, and how many times it has been sent to the start of an item.
  std::uint32_t jumps() const { return jumps_; }
  std::uint32_t cues() const { return cues_; }

  /// Adds those of its blends that have yet to be solved.
  void list_unsolved(std::vector<const LiveBlend*>& blends) const;

  // These are real-time safe once those have been. The figure is of the rig's anatomy; `evaluate` gives the
  // one to show.
  PlaybackStatus status_at(FineTick tick) const;
  /// `walk` is one that has followed that of its steering.
  void sample(FineTick tick, Figure& figure, const Walk* walk = nullptr) const;
  /// Finds the passage that `tick` is in. It works out a heading only if that has one already, and the passage then
  /// covers no other tick. False, with no effect, if it is steered or holds a pose, which only `sample` can show.
  bool locate(FineTick tick, Passage& passage) const;

  /// From `tick` until before this one, its item, its pass and whether it has finished stay as they are.
  FineTick steady_until(FineTick tick) const;

  /// The time on the clock that its steering's walks go by. Real-time safe.
  Seconds seconds_at(FineTick tick) const { return clock_.seconds_at(tick); }
  /// For a walk that is to take over from what is shown.
  WalkStart walk_start_at(FineTick tick) const;

  /// Where the pelvis is at each of these playheads, in the pass that is playing on `tick`.
  std::vector<GroundPoint> path_at(FineTick tick, std::span<const Seconds> playheads) const;
  ResumePoint resume_point_at(FineTick tick) const;
  std::optional<InterludePoint> interlude_point_at(FineTick tick) const;
  /// The same, with both ends of the item as they play, even those that were left to its clip.
  std::optional<InterludePoint> timed_interlude_at(FineTick tick) const;
  std::optional<SteeringPoint> steering_point_at(FineTick tick) const;

  /// How long it would take to end its pass if no item waited. One that is paused has none left.
  Seconds time_left_at(FineTick tick) const;
  /// Where the figure is and how it is heading, beneath any pose that it holds. It must not be steered.
  AlignmentPose alignment_at(FineTick tick) const;

  /// Gives the skeleton the channels that are needed to express every pose that this can show.
  void add_channels(ChannelGains& gains) const;

  // Changes that keep the figure's motion.

  /// A timeline that has finished starts again.
  Playback played(FineTick tick) const;
  Playback paused(FineTick tick) const;
  Playback at_speed(FineTick tick, double speed) const;
  /// In place of any suspension that it had.
  Playback suspended(FineTick tick, const std::optional<Suspension>& suspension) const;
  /// To where something else has taken the figure, so that it makes no jump.
  /// Its marks are missed until it has been `rerouted`.
  Playback carried(const Placement& move) const;
  Playback rerouted(FineTick tick) const;
  /// The walk starts at 0 on its clock, from `walk_start_at`. Any change that jumps or blends ends it.
  Playback steered(FineTick tick, Steering steering) const;
  /// With a later walk of the steering that it has.
  Playback walking(std::shared_ptr<const Walk> walk) const;

  // Changes that jump.

  Playback stopped(FineTick tick) const;

  /// Throws as check_seek does.
  Playback sought(FineTick tick, Seconds seconds) const;
  Playback stepped(FineTick tick, Tick ticks) const;

  /// A T-pose needs a humanoid rig.
  Playback posed(FineTick tick, HeldPose pose) const;
  /// `timeline` has the same playlist, for the new home.
  Playback moved(const Placement& move, TimelinePointer timeline, const Placement& home) const;

  /// From the start, if the point's item is not in the playlist.
  Playback resumed(FineTick tick, const ResumePoint& point) const;
  /// The playlist waits where it is on `tick`. `interlude` plays the point's item.
  Playback resumed(FineTick tick, TimelinePointer interlude, const InterludePoint& point) const;

  // Changes that blend on from the pose on display. Every timeline is on the same rig.

  /// From playhead 0.
  Playback replaced(FineTick tick, TimelinePointer timeline, const Placement& home) const;

  /// From the same moment of the same item, as far as that is still there.
  Playback edited(FineTick tick, TimelinePointer timeline, const Placement& home) const;

  /// `item` is an index. Past the last, it is the next pass or the end. A `blend` of 0 jumps.
  Playback cut_to(FineTick tick, std::size_t item, std::optional<Seconds> blend) const;

  /// Plays `interlude` through, then goes on from where the playlist was.
  Playback interrupted(FineTick tick, TimelinePointer interlude, std::optional<Seconds> blend) const;

  /// Goes on to the next item at once. That ends an interlude or steering, if there is one.
  Playback skipped(FineTick tick) const;

  /// Makes the current play its item's last.
  Playback released(FineTick tick) const;

 private:
  bool in_interlude(FineTick tick) const;
  /// It must not be steered.
  TimeInRun shown_at(FineTick tick) const;

  /// The playlist's own run, which waits at its start while an interlude plays or the figure is steered.
  TimeInRun playlist_at(FineTick tick) const;

  Playback anchored(FineTick tick, Seconds seconds, bool paused) const;

  // Without a `tether_point`, a tethered run gets the start of its pass.
  void set_run(Run run, const std::optional<GroundPoint>& tether_point);
  Playback starting(FineTick tick, Run run, const std::optional<GroundPoint>& tether_point) const;

  /// In place of playlist_at, so an interlude plays on.
  Playback with_playlist_run(FineTick tick, Run run) const;
  /// So that a change can blend on from it.
  Playback with_steering_as_interlude(FineTick tick) const;
  /// To the mark that it is steered to, from where it now is, unless it has arrived.
  Playback steered_again(FineTick tick) const;
  Playback with_timeline(TimelinePointer timeline, const Placement& home) const;
  Playback jumped() const;
  Playback cued(std::optional<Seconds> blend) const;

  /// A run that takes over from the playlist's, so many seconds after that one's start.
  struct Sequel {
    Seconds start{};
    Run run;
  };

  /// The next of those, if it is for a mark in the pass that is playing.
  const Sequel* coming_sequel(FineTick tick) const;

  /// How long it is from `tick` until another run is shown, if that is known to happen.
  Seconds time_to_next_run(FineTick tick) const;

  TimelinePointer timeline_;
  PlaybackClock clock_;  ///< It counts from the start of the interlude, or else of the run.
  Run run_;
  std::optional<GroundPoint> tether_point_;
  std::vector<Sequel> sequels_;           ///< In order.
  std::shared_ptr<const Run> interlude_;  ///< Null if it has none.
  std::optional<Steering> steering_;
  Placement home_;
  bool is_off_course_ = false;  ///< It has been carried since its marks were planned.
  HeldPose held_ = HeldPose::None;
  std::uint32_t jumps_ = 0;
  std::uint32_t cues_ = 0;
};

/// Throws InputError, with the valid range, if `playhead` is outside the first pass.
void check_seek(const Timeline& timeline, Seconds playhead);

}  // namespace mocapd
