#pragma once

#include <map>
#include <utility>

#include "timeline/timeline.hpp"

namespace mocapd {

inline constexpr std::size_t kMostItems = 10'000;
inline constexpr std::size_t kMostPlays = 100'000;         ///< Items times their repeats.
inline constexpr std::size_t kMostItemJoints = 2'000'000;  ///< Items times joints, which is what seams take memory for.

/// Fills in a Timeline from a playlist: cuts first, then their order in time, then where each stands, then the seams.
class TimelineCompiler {
 public:
  explicit TimelineCompiler(Timeline& timeline)
      : timeline_(timeline), rig_(timeline.rig()), playlist_(timeline.playlist_) {}

  void compile(std::span<const std::shared_ptr<const Take>> takes);

 private:
  using Play = Timeline::Play;

  void stand_still();
  void check_size() const;
  std::vector<Cut> make_cuts(std::span<const std::shared_ptr<const Take>> takes) const;
  void lay_out(const std::vector<Cut>& cuts);

  /// The turn with which the item's start continues an end, which is its own or that of the item before it.
  double turn_into(std::size_t item, std::size_t previous) const;

  /// Where `play` stands when it follows `previous`.
  Placement placement_after(const Play& previous, const Play& play, double added_turn) const;
  void place_rest_of(std::vector<Play>& pass) const;
  void close_laps();

  /// Finds the turns that keep a loop `within` its radius, and places the first pass with them.
  void fit_within(double radius);
  void close_loop();
  const Seam* seam_between(const Play& from, const Play& to);
  void join(std::vector<Play>& pass);

  Timeline& timeline_;
  const Capture& rig_;
  const Playlist& playlist_;
  double bend_ = 0;  ///< The turn that `within` adds at each seam inside a pass.
  mutable std::map<std::pair<std::size_t, std::size_t>, double> known_turns_;
  std::multimap<std::pair<const Cut*, const Cut*>, const Seam*> known_seams_;
};

}  // namespace mocapd
