#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "timeline/timeline.hpp"

namespace mocapd {

inline constexpr double kUsualLiveBlend = 0.6;  ///< Seconds.
inline constexpr double kLongestLiveBlend = 10;

/// A place in a timeline, told by the play and not by the playhead, which an edit may move.
struct TimeInPlay {
  std::uint64_t pass = 0;
  std::size_t play = 0;
  double seconds = 0;  ///< Into the play.
  Entrance entrance = Entrance::Bare;
  bool released = false;  ///< The play is of an `until_next` item, and is the last.
};

/// Where a figure is, and how the take that it plays is turned.
struct Footing {
  GroundPoint position{0};  ///< Of the pelvis.
  double yaw = 0;
};

class Run;

/// What a run shows so many seconds after its start.
struct TimeInRun {
  const Run& run;
  double seconds = 0;
  bool ends_here = false;  ///< It does not carry on, so its velocity has to be taken from before.

  TimeInPass moment() const;
  TimeInPlay position() const;
};

/// A timeline on the stage, playing on undisturbed from one position. Its times are seconds from there. It is a value.
class Run {
 public:
  /// From `seconds` into the first pass, as the playlist alone has it.
  Run(std::shared_ptr<const Timeline> timeline, const Placement& base, double seconds);

  /// From `position`, with the figure at `footing`.
  Run(std::shared_ptr<const Timeline> timeline, const TimeInPlay& position, const Footing& footing);

  /// Takes over from what is shown: the figure stays where it is, keeps its heading, and blends for `blend` seconds.
  /// A loop that is tethered to the point `home` on the stage also turns, if it would otherwise stray too far from it.
  static Run entering(std::shared_ptr<const Timeline> timeline, const TimeInPlay& position, const TimeInRun& shown,
                      std::optional<double> blend = std::nullopt,
                      const std::optional<GroundPoint>& home = std::nullopt);

  /// The same where `position` is the moment of the take that is shown. It blends only if the seams around it differ.
  static Run continuing(std::shared_ptr<const Timeline> timeline, const TimeInPlay& position, const TimeInRun& shown);

  /// The run that takes over from this one at the start of a later item, so many seconds on, with a turn that brings a
  /// tethered loop nearer to `home`. There is none if the loop already stays near enough, or if no turn helps.
  std::optional<std::pair<double, Run>> next_turn_home(const GroundPoint& home) const;

  const std::shared_ptr<const Timeline>& timeline() const { return timeline_; }

  // These three are real-time safe.
  TimeInPass moment_after(double seconds) const;
  std::uint64_t pass_of(const TimeInPass& moment) const { return passes_before_ + moment.pass; }
  void evaluate(double seconds, Figure& figure) const;

  TimeInPlay position_after(double seconds) const;

  /// Of the figure that is shown, with the heading of the cut that it plays.
  AlignmentPose alignment_after(double seconds) const;

  /// Where the pelvis is at the start of the pass that is playing after `seconds`.
  GroundPoint start_of_pass(double seconds) const;

  /// As the playlist has it, without the live blend.
  Footing footing_at(const TimeInPass& moment) const;

  /// Where the pelvis is at each of these playheads, in the pass that is playing after `seconds`.
  std::vector<GroundPoint> path_after(double seconds, std::span<const double> playheads) const;

  /// How long it takes to finish, if it does.
  double seconds_left() const { return timeline_->duration() - from_; }

  /// From so many seconds before its start, or from the start of the timeline.
  Run rewound(double seconds) const;
  Run moved(const Placement& move) const;

  void add_channels(Skeleton& skeleton) const;

 private:
  struct Blending {
    std::shared_ptr<const Transition> transition;
    Placement space;  ///< Where the blend's own space lies on the stage. Floats are exact near its origin.
    double age = 0;   ///< At the start of the run.
  };

  Run(std::shared_ptr<const Timeline> timeline, const TimeInPlay& position);

  /// Takes the stage to `into`.
  void evaluate(double seconds, const Placement& into, Figure& figure) const;

  /// From what is shown into this run, both in `space`.
  SeamMotion motion_from(const TimeInRun& shown, const Placement& space) const;

  /// The turn about `pivot` that a tethered loop needs. It is 0 for any other timeline.
  double turn_home(const GroundPoint& pivot, const GroundPoint& home) const;
  void blend_from(const TimeInRun& shown, double seconds);

  std::shared_ptr<const Timeline> timeline_;
  Placement base_;
  double from_ = 0;  ///< Seconds from the start of the timeline's first pass.
  std::uint64_t passes_before_ = 0;
  Entrance entrance_ = Entrance::Seam;
  double first_play_ends_ = 0;  ///< Counted as `from_` is.
  std::optional<Wait> wait_;
  Blending blending_;
};

}  // namespace mocapd
