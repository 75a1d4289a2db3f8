#pragma once

#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "timeline/playlist.hpp"
#include "timeline/seam.hpp"
#include "timeline/stance.hpp"

namespace mocapd {

/// A point in a playlist.
struct Moment {
  std::uint64_t pass = 0;
  double playhead = 0;  ///< Seconds into the pass.
  bool finished = false;
};

/// A figure at one moment. The caller owns it, so that evaluating allocates nothing.
struct Figure {
  explicit Figure(const Skeleton& skeleton);

  Pose pose;                 ///< Local, and on the stage but for `origin`.
  std::vector<Vec3> scales;  ///< The scale values of a BVA rig, or else the length of each bone.
  Ground origin{0};          ///< Whole kilometres, which keep the pose's floats exact however far it has walked.
  ItemId item = 0;
  Contacts contacts = 0;
  Pose scratch;
};

/// What became of one item of the playlist.
struct TimedItem {
  ItemId id = 0;
  double start = 0;  ///< Seconds into the pass.
  double duration = 0;
  double in = 0;  ///< Seconds in the take, after defaults and snapping.
  double out = 0;
  std::optional<double> seam_cost;    ///< Of the join into it, in metres. See Join::cost.
  std::optional<double> repeat_cost;  ///< Of the join from its end to its own start.
};

/// A compiled playlist. It is immutable, and a pose is a pure function of it and a time, so live play, seeking and
/// rendering cannot disagree. Any thread may use it.
class Timeline {
 public:
  /// `takes` has the take of each item, fitted to `rig`. With no items the rig stands in its own first pose.
  /// Throws InputError, with a path such as `items[2].out`.
  Timeline(std::shared_ptr<const Capture> rig, const Playlist& playlist,
           std::span<const std::shared_ptr<const Take>> takes);

  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;

  const Capture& rig() const { return *rig_; }
  double duration() const { return duration_; }
  std::span<const TimedItem> items() const { return items_; }

  /// How the first item starts, before any turn of its own.
  const Stance& entry() const { return entry_; }

  /// Gives `skeleton` the channels that are needed to express every pose of this timeline under `base`.
  void add_channels(Skeleton& skeleton, const Placement& base) const;

  /// Where playback is after `seconds` from the start of the first pass.
  Moment moment_after(double seconds) const;

  /// 0 if the playlist is empty.
  ItemId item_at(const Moment& moment) const { return id_of(first_pass_[play_at(moment)]); }

  /// `base` puts the whole timeline on the stage. Real-time safe.
  void evaluate(const Moment& moment, const Placement& base, Figure& figure) const;

 private:
  friend class TimelineCompiler;

  /// One playing of one item.
  struct Play {
    const Cut* cut = nullptr;
    std::size_t item = 0;
    Placement placement;
    const Seam* seam_in = nullptr;
    const Seam* seam_out = nullptr;
  };

  std::size_t play_at(const Moment& moment) const;
  ItemId id_of(const Play& play) const { return items_.empty() ? 0 : items_[play.item].id; }

  /// Poses the figure in the space of some take, and gives the placement of that space.
  static Placement sample(const Play& play, double seconds, Figure& figure);

  std::shared_ptr<const Capture> rig_;
  std::vector<TimedItem> items_;
  Stance entry_;
  double duration_ = 0;
  bool loops_ = false;
  bool in_place_ = false;

  std::deque<Cut> cuts_;  ///< Deques, since plays and seams point into them.
  std::deque<Seam> seams_;
  std::vector<double> starts_;  ///< Of each play in a pass.

  // An item that is not aligned to the one before makes the first pass differ from the rest, which are all alike.
  std::vector<Play> first_pass_;
  std::vector<Play> second_pass_;
  Placement next_pass_;  ///< From each pass after the first to the one that follows it.
};

}  // namespace mocapd
