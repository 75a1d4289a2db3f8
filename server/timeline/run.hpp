#pragma once

#include <memory>
#include <optional>

#include "timeline/live_blend.hpp"

namespace mocapd {

/// A place in a timeline, told by the play and not by the playhead, which an edit may move.
struct Spot {
  std::uint64_t pass = 0;
  std::size_t play = 0;
  double seconds = 0;  ///< Into the play.
  Entrance entrance = Entrance::Bare;
  bool released = false;  ///< The play is of an `until_next` item, and is the last.
};

/// Where a figure is, and how the take that it plays is turned.
struct Footing {
  Ground position{0};  ///< Of the pelvis.
  double yaw = 0;
};

class Run;

/// What a run shows so many seconds after its start.
struct Shown {
  const Run& run;
  double seconds = 0;
  bool ends_here = false;  ///< See LiveMotion.
};

/// A timeline on the stage, playing on undisturbed from one spot. Its times are seconds from there. It is a value.
class Run {
 public:
  /// From `seconds` into the first pass, as the playlist alone has it.
  Run(std::shared_ptr<const Timeline> timeline, const Placement& base, double seconds);

  /// From `spot`, with the figure at `footing`.
  Run(std::shared_ptr<const Timeline> timeline, const Spot& spot, const Footing& footing);

  /// Takes over from what is shown: the figure stays where it is, faces as it faces, and blends for `blend` seconds.
  static Run entering(std::shared_ptr<const Timeline> timeline, const Spot& spot, const Shown& shown,
                      std::optional<double> blend = std::nullopt);

  /// The same where `spot` is the moment of the take that is shown. It blends only if the seams around it differ.
  static Run continuing(std::shared_ptr<const Timeline> timeline, const Spot& spot, const Shown& shown);

  const std::shared_ptr<const Timeline>& timeline() const { return timeline_; }

  // These three are real-time safe.
  Moment moment_after(double seconds) const;
  std::uint64_t pass_of(const Moment& moment) const { return passes_before_ + moment.pass; }
  void evaluate(double seconds, Figure& figure) const;

  Spot spot_after(double seconds) const;

  /// As the playlist has it, without the live blend.
  Footing footing_at(const Moment& moment) const;

  /// Where the pelvis is at each of these playheads, in the pass that is playing after `seconds`.
  std::vector<Ground> path_after(double seconds, std::span<const double> playheads) const;

  /// How long it takes to finish, if it does.
  double seconds_left() const { return timeline_->duration() - from_; }

  /// From so many seconds before its start, or from the start of the timeline.
  Run rewound(double seconds) const;
  Run moved(const Placement& move) const;

  void add_channels(Skeleton& skeleton) const;

 private:
  struct Blending {
    std::shared_ptr<const LiveBlend> blend;
    Placement space;  ///< Where the blend's own space lies on the stage. Floats are exact near its origin.
    double age = 0;   ///< At the start of the run.
  };

  Run(std::shared_ptr<const Timeline> timeline, const Spot& spot);

  /// Takes the stage to `into`.
  void evaluate(double seconds, const Placement& into, Figure& figure) const;
  LiveMotion motion(double seconds, const Placement& space, bool ends_here = false) const;
  void blend_from(const Shown& shown, double seconds);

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
