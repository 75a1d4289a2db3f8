#pragma once

#include <memory>
#include <span>
#include <stop_token>
#include <vector>

#include "motion/channel_gains.hpp"
#include "timeline/marks/staging.hpp"
#include "timeline/playlist.hpp"
#include "timeline/sampling.hpp"
#include "timeline/tether.hpp"
#include "timeline/timeline_parts.hpp"

namespace mocapd {

/// A tick that falls on a boundary, but for this much rounding, belongs to what starts there.
inline constexpr Seconds kBoundarySlack = 1e-7_s;

/// How a play was entered.
enum class Entrance {
  Seam,  ///< From the play before it.
  Lap,   ///< From its own end, as an `until_next` item is.
  Bare,  ///< By a live change, which brings a blend of its own.
};

/// A point in a playlist.
struct TimeInPass {
  std::uint64_t pass = 0;
  Seconds playhead{};  ///< Into the pass.
  bool finished = false;

  Entrance entrance = Entrance::Seam;
  bool waiting = false;   ///< The play leads back into itself.
  std::uint64_t lap = 0;  ///< How often it has.
};

/// What became of one item of the playlist.
struct TimedItem {
  Seconds start{};  ///< Into the pass.
  Seconds duration{};
  Seconds in{};  ///< In the take, after defaults and snapping.
  Seconds out{};
  std::optional<double> seam_cost;    ///< Of the join into it, in metres. See Join::cost.
  std::optional<double> repeat_cost;  ///< Of the join from its end to its own start.
  std::size_t first_play = 0;         ///< Among all the plays of a pass.
  std::size_t plays = 1;
};

/// One playing of one item, as it lies in a pass.
struct TimedPlay {
  std::size_t item = 0;  ///< An index.
  Seconds start{};       ///< Into the pass.
  const Cut* cut = nullptr;
  bool waits = false;  ///< Its item is `until_next`.
};

/// Where playback goes round until it is told to go on.
struct Wait {
  Seconds start{};  ///< From the start of the first pass.
  Seconds lap{};
};

/// A compiled playlist. It is immutable, and a pose is a pure function of it and a time, so live play, seeking and
/// rendering cannot disagree. Any thread may use it.
class Timeline {
 public:
  /// `takes` has the take of each item, fitted to `rig`. With no items the rig stands in its own first pose.
  /// A mark's take is not used, and `staging` has its planner.
  /// It shares with `earlier` whatever the two have in common, which changes nothing but the time that this takes.
  /// Throws InputError, with a path such as `items[2].out`, or Cancelled.
  Timeline(std::shared_ptr<const Rig> rig, Playlist playlist, std::span<const std::shared_ptr<const Take>> takes,
           const Timeline* earlier = nullptr, const std::stop_token& stop = {}, Staging staging = {});

  /// Shares all that `alike` has compiled. That has no marks, and its playlist differs only in its items' ids.
  Timeline(const Timeline& alike, Playlist playlist);

  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;

  /// The rig as it was given, whose tree is its file's.
  const std::shared_ptr<const Rig>& shown_rig() const { return rig_; }

  /// Its anatomy, which every pose of the timeline is of. For most rigs, the two are the same.
  const Rig& rig() const { return anatomy_of(*rig_); }

  const Playlist& playlist() const { return playlist_; }
  Seconds duration() const { return layout_->duration; }
  bool loops() const { return layout_->loops; }
  /// One for each of the playlist's.
  std::span<const TimedItem> items() const { return layout_->items; }
  /// The index of the item that has this id.
  std::optional<std::size_t> find_item(ItemId id) const;

  /// Each of those that it plays, once.
  std::span<const Take* const> takes() const { return layout_->needs.takes; }

  /// Two that have the same are one compiled timeline, under the same ids or others.
  std::shared_ptr<const void> layout() const { return layout_; }

  /// A measure of what compiling it cost. See TimelineParts.
  std::size_t parts_made() const { return layout_->parts.made(); }

  /// How the first item starts, before any turn of its own.
  const AlignmentPose& entry() const { return layout_->first_pass.front().cut->course.entry; }

  /// Only a loop that is kept `within` a distance has one.
  const std::optional<Tether>& tether() const { return layout_->tether; }

  /// Gives the shown rig's skeleton the channels that are needed to express every pose of this timeline under `base`.
  /// `plans_limbs` says that a blend from outside it poses the limbs.
  void add_channels(ChannelGains& gains, const Placement& base, bool plans_limbs = false) const;

  /// The same for one take of its rig, wherever that stands.
  void add_channels_of(const Take& take, ChannelGains& gains) const;

  /// Where playback is after `seconds` from the start of the first pass, if it never waits.
  TimeInPass moment_after(Seconds seconds) const;

  /// The first that has not ended by `seconds` from the start of the first pass.
  std::optional<Wait> wait_from(Seconds seconds) const;

  /// An empty playlist has one play too.
  std::size_t plays() const { return layout_->starts.size(); }
  std::size_t play_at(const TimeInPass& moment) const;
  TimedPlay play(std::size_t index) const;

  /// The turn from the space of the playing take to that of the timeline. For a walk it is the heading, since two walks
  /// to one mark have no space in common.
  double yaw_at(const TimeInPass& moment) const;

  /// In the timeline's space. See `heading_at`.
  Quat heading_at(const TimeInPass& moment) const;
  /// The same as Figure::heading has it.
  Quat steady_heading_at(const TimeInPass& moment) const;

  // `base` puts the whole timeline on the stage. Both are real-time safe.

  /// It works out a heading only if `sampling` has one already. Gives how much longer that is in the same cut and seam.
  Seconds locate(const TimeInPass& moment, const Placement& base, Sampling& sampling) const;
  void sample(const TimeInPass& moment, const Placement& base, Figure& figure) const;

  /// Where it stands on the stage, for a figure that is to start at a stance. See Staging::start.
  Placement home_for(const std::optional<Placement>& start) const;

  // The rest are for marks.

  bool has_marks() const { return !layout_->marks.plays.empty(); }
  const Staging& staging() const { return layout_->marks.staging; }
  /// The plays that are walks, in order.
  std::span<const std::size_t> mark_plays() const { return layout_->marks.plays; }
  /// Null unless it is one.
  const Walk* walk_of(std::size_t play) const;
  /// Whether such a play starts where the one before it ends.
  bool leads_into(std::uint64_t pass, std::size_t play) const;

  /// Of a loop, whose first walk starts from elsewhere once it has gone round. That one leads into itself.
  const std::shared_ptr<const Timeline>& later_passes() const { return layout_->marks.later_passes; }
  /// The same with another walk and hold for one play. The walk has to end as the old one does. Throws InputError.
  std::shared_ptr<const Timeline> rerouted(std::size_t play, const WalkStart& start, const Mark& mark,
                                           Seconds hold) const;

 private:
  friend class TimelineCompiler;

  /// How an `until_next` item leads into itself.
  struct Lap {
    const PreparedCut* cut = nullptr;  ///< Without the hold.
    const Seam* seam = nullptr;
  };

  struct Play {
    const PreparedCut* cut = nullptr;
    std::size_t item = 0;
    Placement placement;
    const Seam* seam_in = nullptr;
    const Seam* seam_out = nullptr;
    Lap lap;
  };

  /// What its poses need of a skeleton's channels.
  struct Needs {
    std::vector<const Take*> takes;
    bool plans_limbs = false;
    bool turns = false;
    bool shifts = false;

    void note(const Placement& placement);
  };

  struct Marks {
    Staging staging;
    Placement home;                                  ///< Of the items that keep their captured position or facing.
    std::vector<std::shared_ptr<const Walk>> walks;  ///< For each item. Only a mark has one.
    std::vector<std::size_t> plays;
    std::optional<std::size_t> rerouted_play;
    bool closes_loop = false;
    std::shared_ptr<const Timeline> later_passes;
  };

  /// All that is compiled. Nothing in it depends on the items' ids.
  struct Layout {
    Seconds duration{};
    bool loops = false;
    std::vector<Seconds> starts;  ///< Of each play in a pass.

    // An item that is not aligned to the one before makes the first pass differ from the rest, which are all alike.
    std::vector<Play> first_pass;
    std::vector<Play> second_pass;
    Placement next_pass;  ///< From each pass after the first to the one that follows it.

    std::vector<TimedItem> items;
    std::vector<Wait> waits;  ///< In the first pass.
    std::optional<Tether> tether;
    TimelineParts parts;  ///< Plays point into it.
    Needs needs;
    Marks marks;
  };

  /// With a layout that is yet to be filled in, or changed.
  Timeline(std::shared_ptr<const Rig> rig, Playlist playlist, std::shared_ptr<const Layout> layout)
      : layout_(std::move(layout)), rig_(std::move(rig)), playlist_(std::move(playlist)) {}

  Needs find_needs() const;
  /// For a walk that follows the play.
  WalkStart start_after(const Play& play) const;

  /// With the cut, the seams and the placement that it has at that moment.
  Play play_as_of(std::size_t index, const TimeInPass& moment) const;

  /// In the space of the play's take.
  static Quat heading_in(const Play& play, Seconds seconds);

  std::shared_ptr<const Layout> layout_;
  std::shared_ptr<const Rig> rig_;
  Playlist playlist_;
};

}  // namespace mocapd
