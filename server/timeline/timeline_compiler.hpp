#pragma once

#include <utility>

#include "timeline/timeline.hpp"

namespace mocapd {

inline constexpr std::size_t kMostItemJoints = 2'000'000;  ///< Items times joints, which is what seams take memory for.

/// Fills in a Timeline from a playlist: cuts first, then their order in time, then where each stands, then the seams.
class TimelineCompiler {
 public:
  /// `layout` is the timeline's own.
  TimelineCompiler(const Timeline& timeline, Timeline::Layout& layout, const TimelineParts& earlier,
                   const std::stop_token& stop)
      : timeline_(timeline),
        layout_(layout),
        rig_(timeline.rig()),
        playlist_(timeline.playlist_),
        parts_(rig_, layout.parts, earlier, stop),
        stop_(stop) {}

  void compile(std::span<const std::shared_ptr<const Take>> takes);

  /// In a copy of a timeline. See Timeline::rerouted.
  void replace_walk(std::size_t play, const WalkStart& start, const Mark& mark, Seconds hold);

 private:
  using Play = Timeline::Play;

  void stand_still();
  void check_size() const;
  std::vector<Cut> make_cuts(std::span<const std::shared_ptr<const Take>> takes) const;
  /// Moves each cut's ends to the cheapest joins. An end that has been chosen is not moved again.
  void snap(std::vector<Cut>& cuts);
  void lay_out_item(std::size_t index, const Cut& cut);

  /// The turn with which the item's start continues an end, which is its own or that of the item before it.
  double turn_into(std::size_t item, std::size_t previous);

  /// Where `play` stands when it follows `previous`.
  Placement placement_after(const Play& previous, const Play& play, double added_turn);
  void place_first();
  void place_rest_of(std::vector<Play>& pass, std::size_t first = 1);
  void close_laps();
  void note_costs();

  /// Finds the turns that keep a loop `within` its radius, and places the first pass with them.
  void fit_within(double radius);
  void close_loop();
  const Seam* seam_across(const Play& from, const Play& to);
  /// Null before a walk, which starts from the very pose that it follows.
  const Seam* seam_between(const Play& from, const Play& to);
  void join(std::vector<Play>& pass);

  void check_marks() const;
  /// Places each item as it goes, since a walk depends on where the one before it ends.
  void lay_out_with_marks(std::vector<Cut>& cuts);
  std::shared_ptr<const Walk> plan_walk(std::size_t item);
  void plan_later_passes();

  const Timeline& timeline_;
  Timeline::Layout& layout_;
  const Rig& rig_;
  const Playlist& playlist_;
  PartMaker parts_;
  std::stop_token stop_;
  double bend_ = 0;  ///< The turn that `within` adds at each seam inside a pass.
};

}  // namespace mocapd
