#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "timeline/playback/blend_pool.hpp"
#include "timeline/timeline.hpp"

namespace mocapd {

inline constexpr Seconds kUsualLiveBlend = 0.6_s;
inline constexpr Seconds kLongestLiveBlend = 10_s;

/// A place in a timeline, told by the play and not by the playhead, which an edit may move.
struct TimeInPlay {
  std::uint64_t pass = 0;
  std::size_t play = 0;
  Seconds seconds{};  ///< Into the play.
  Entrance entrance = Entrance::Bare;
  bool released = false;  ///< The play is of an `until_next` item, and is the last.
};

/// A stretch of a run in which it stays in one play, and in the same blends. See Passage.
struct RunPassage {
  Seconds from{};        ///< Of the run, from the start of the timeline's first pass.
  Seconds lapped{};      ///< In the laps of an item that waits.
  Seconds lap_start{};   ///< Counted as `from` is. It is 0 until the second lap.
  Seconds pass_start{};  ///< The same.
  Seconds blend_age{};   ///< At the start of the run.
  bool is_finished = false;
  Seconds playhead{};
  Sampling sampling;

  /// To so many seconds after the run's start, as Run::moment_after would have it. Real-time safe.
  void move_to(Seconds seconds) {
    if (!is_finished) playhead = std::max(std::max(from + seconds - lapped, lap_start) - pass_start, 0_s);
    sampling.move_to(playhead);
    sampling.live_blend.time.seconds = (blend_age + seconds).count();
  }
};

class Run;

/// What a run shows so many seconds after its start.
struct TimeInRun {
  const Run& run;
  Seconds seconds{};
  bool ends_here = false;  ///< It does not carry on, so its velocity has to be taken from before.

  TimeInPass moment() const;
  TimeInPlay position() const;
};

/// A timeline on the stage, playing on undisturbed from one position. Its times count from there. It is a value.
class Run {
 public:
  /// From `seconds` into the first pass, as the playlist alone has it.
  Run(std::shared_ptr<const Timeline> timeline, const Placement& base, Seconds seconds);

  /// From `position`, with the figure where `figure_placement` would give `figure`.
  Run(std::shared_ptr<const Timeline> timeline, const TimeInPlay& position, const Placement& figure);

  /// Takes over from what is shown: the figure stays where it is, keeps its heading, and blends for `blend` seconds.
  /// A loop that is tethered to the point `home` on the stage also turns, if it would otherwise stray too far from it.
  static Run entering(std::shared_ptr<const Timeline> timeline, const TimeInPlay& position, const TimeInRun& shown,
                      std::optional<Seconds> blend = std::nullopt,
                      const std::optional<GroundPoint>& home = std::nullopt);

  /// The same where `position` is the moment of the take that is shown. It blends only if the seams around it differ.
  static Run continuing(std::shared_ptr<const Timeline> timeline, const TimeInPlay& position, const TimeInRun& shown);

  /// Goes on from `left`, just where that stands on the stage, after blending from what is shown for `blend` seconds.
  static Run returning(const TimeInRun& left, const TimeInRun& shown, Seconds blend);

  /// The run that takes over from this one at the start of a later item, so many seconds on, with a turn that brings a
  /// tethered loop nearer to `home`. There is none if the loop already stays near enough, or if no turn helps.
  std::optional<std::pair<Seconds, Run>> next_turn_home(const GroundPoint& home) const;

  /// The same for the next mark that it would miss, with a walk from where the figure will then be. That may be at
  /// once. `planned` is the timeline as it was compiled, and this run's is that or was made from it.
  std::optional<std::pair<Seconds, Run>> next_reroute(const Timeline& planned) const;

  /// For a walk that is to take over from it.
  WalkStart walk_start_after(Seconds seconds) const;

  const std::shared_ptr<const Timeline>& timeline() const { return timeline_; }

  /// Null if it starts with none.
  const LiveBlend* blend() const { return blending_.blend.get(); }
  Seconds blend_seconds() const { return blending_.blend ? blending_.blend->seconds() : 0_s; }

  // These are real-time safe, once the blend has been solved.
  TimeInPass moment_after(Seconds seconds) const;
  std::uint64_t pass_of(const TimeInPass& moment) const { return passes_before_ + moment.pass; }
  void sample(Seconds seconds, Figure& figure) const;
  /// See Timeline::locate.
  Seconds locate(Seconds seconds, RunPassage& passage) const { return locate(seconds, {}, passage); }

  TimeInPlay position_after(Seconds seconds) const;

  /// Of the figure that is shown, with the heading of the cut that it plays.
  AlignmentPose alignment_after(Seconds seconds) const;

  /// Where the pelvis is at the start of the pass that is playing after `seconds`.
  GroundPoint start_of_pass(Seconds seconds) const;

  /// Its shift is where the pelvis is, and its yaw is that of the take, both without the live blend.
  Placement figure_placement(const TimeInPass& moment) const;

  /// Where the pelvis is at each of these playheads, in the pass that is playing after `seconds`.
  std::vector<GroundPoint> path_after(Seconds seconds, std::span<const Seconds> playheads) const;

  /// How long it takes to finish, if it does.
  Seconds seconds_left() const { return timeline_->duration() - from_; }

  /// From so many seconds before its start, or from the start of the timeline.
  Run rewound(Seconds seconds) const;
  /// It goes straight through every `until_next` item.
  Run without_waits() const;
  Run moved(const Placement& move) const;

  void add_channels(ChannelGains& gains) const;

 private:
  struct Blending {
    std::shared_ptr<const LiveBlend> blend;
    Placement space;  ///< Where the blend's own space lies on the stage. Floats are exact near its origin.
    double turn = 0;  ///< From the heading of the run to that which was shown, where the blend starts.
    Seconds age{};    ///< At the start of the run.

    bool lasts_until(Seconds seconds) const { return blend && age + seconds < blend->extent().reach; }
  };

  Run(std::shared_ptr<const Timeline> timeline, const TimeInPlay& position);

  // These two take the stage to `into`.
  Seconds locate(Seconds seconds, const Placement& into, RunPassage& passage) const;
  void sample(Seconds seconds, const Placement& into, Figure& figure) const;

  /// See Figure::heading.
  Quat heading_after(Seconds seconds) const;
  Quat turn_of_blend(Seconds seconds) const;
  /// From what is shown into this run, both in `space`.
  SeamMotion motion_from(const TimeInRun& shown, const Placement& space) const;

  /// The turn about `pivot` that a tethered loop needs. It is 0 for any other timeline.
  double turn_home(const GroundPoint& pivot, const GroundPoint& home) const;
  /// What a blend from `shown` into this run would depend on.
  BlendInputs inputs_from(const TimeInRun& shown) const;
  void blend_from(const TimeInRun& shown, Seconds seconds);

  std::shared_ptr<const Timeline> timeline_;
  Placement base_;
  Seconds from_{};  ///< Seconds from the start of the timeline's first pass.
  std::uint64_t passes_before_ = 0;
  Entrance entrance_ = Entrance::Seam;
  Seconds first_play_ends_{};  ///< Counted as `from_` is.
  std::optional<Wait> wait_;
  Blending blending_;
};

}  // namespace mocapd
