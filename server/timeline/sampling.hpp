#pragma once

#include <optional>
#include <span>

#include "timeline/figure.hpp"
#include "timeline/seam/seam.hpp"

namespace mocapd {

/// How a figure is made at one moment: what is sampled, which blends it is in, and where it stands. Finding that out
/// is apart from doing it, so that a crowd's memory can be fetched ahead, and its blends be done together.
/// It points into a timeline. All of it is real-time safe.
struct Sampling {
  const Rig* rig = nullptr;
  Cut cut;          ///< Borrowed.
  Seconds start{};  ///< Of the cut, as a playhead.
  Seconds take_time{};
  const Seam* seam = nullptr;  ///< Null outside one.
  SeamTime seam_time;
  std::optional<Quat> heading;  ///< See Figure::heading. It is in the space that is sampled.

  Placement placement;                 ///< From the space that is sampled to the timeline's.
  std::optional<GroundPoint> held_at;  ///< Where the pelvis stays in that, if the playlist is `in_place`.
  Placement base;                      ///< From there to the stage, or to the space of a live blend.

  TimeInTransition live_blend;
  Placement live_space;  ///< From that blend's space to the stage.

  /// To another playhead in the same cut, and on the same side of any seam. It leaves the heading as it is.
  void move_to(Seconds playhead) {
    const Seconds seconds = std::clamp(playhead - start, 0_s, cut.duration());
    take_time = cut.take_time(seconds);
    seam_time.seconds = seam_time.after ? seconds.count() : -(cut.duration() - seconds).count();
  }

  bool has_blends() const { return seam != nullptr || live_blend; }

  // These start to fetch what making the figure will read. The second reads what the first fetches.
  void prefetch_parts(Prefetcher& prefetcher) const;
  void prefetch_motion(Prefetcher& prefetcher) const;

  /// The first half of making the figure, which reads the take. See finish_figures.
  void begin(Figure& figure) const;
  /// Both halves.
  void make(Figure& figure) const;

  /// Where the pelvis would be on the stage with no blend. It is far quicker than making the figure.
  GroundPoint rough_position() const;
};

/// A figure that its sampling has begun.
struct BegunFigure {
  const Sampling* sampling = nullptr;
  Figure* figure = nullptr;
};

/// Blends them and stands them on the stage. They are of one rig, and there are kernels::kMostLanes at the most.
void finish_figures(std::span<const BegunFigure> figures);

}  // namespace mocapd
