#pragma once

#include <cstdint>
#include <memory>
#include <stop_token>

#include "support/memo.hpp"
#include "timeline/heading.hpp"
#include "timeline/marks/walk.hpp"
#include "timeline/seam/joins.hpp"
#include "timeline/seam/seam.hpp"

namespace mocapd {

/// A cut with its course worked out. Equal cuts of one timeline are one object.
struct PreparedCut : Cut {
  Course course;
  HeadingTrack headings;
};

/// All that is costly in a timeline. Each part depends on no more than two cuts, and not on where they stand or when
/// they play, so the timeline of an edited playlist shares every part that the edit did not touch.
class TimelineParts {
 public:
  /// How many were not taken from an earlier timeline.
  std::size_t made() const { return made_; }

 private:
  friend class PartMaker;

  std::size_t made_ = 0;

  // A cut is told by its take, its two ends, its speed and its hold.
  Memo<std::shared_ptr<const PreparedCut>, const Take*, double, double, double, double> cuts_;
  Memo<Join, const Take*, double, double, double, double, double, const Take*, double, double, double, double> snaps_;
  Memo<double, const Cut*, const Cut*> turns_;
  Memo<double, const Cut*, const Cut*> costs_;
  Memo<std::shared_ptr<const Seam>, const Cut*, const Cut*, std::int64_t, std::int64_t, std::int64_t, Blend::Kind,
       double>
      seams_;
  // A walk is told by the cut before it, its planner, and a text of where that cut stands and of the mark.
  Memo<std::shared_ptr<const Walk>, const Cut*, const WalkPlanner*, std::string> walks_;
};

/// Adds to the parts of a timeline that is being compiled. It makes only those that an earlier timeline lacks.
/// Each method may throw Cancelled.
class PartMaker {
 public:
  /// `earlier` must be of the same rig. It may be empty.
  PartMaker(const Rig& rig, TimelineParts& parts, const TimelineParts& earlier, std::stop_token stop)
      : rig_(rig), parts_(parts), earlier_(earlier), stop_(std::move(stop)) {}

  void reserve(std::size_t items);

  /// The result lives as long as the parts do, as does a seam.
  const PreparedCut* prepared(const Cut& cut);
  /// See best_join_near.
  Join best_join(const Cut& from, Seconds out_slack, const Cut& to, Seconds in_slack);
  /// See turn_at_seam. A hold at the end of `from` is left out.
  double turn(const PreparedCut& from, const PreparedCut& to);
  /// See join_cost.
  double cost(const PreparedCut& from, const PreparedCut& to);
  /// `into` is from the incoming take's space to the outgoing one's.
  const Seam* seam(const PreparedCut& from, const PreparedCut& to, const Placement& into, const Blend& blend);
  /// `plan` makes the walk that follows `before`, which stands at `placement`. With no cut, it starts from that stance.
  std::shared_ptr<const Walk> walk(const Cut* before, const Placement& placement, const WalkPlanner& planner,
                                   const Mark& mark, const std::function<Walk()>& plan);

 private:
  template <class Table, class Make>
  const auto& get(Table TimelineParts::*table, const typename Table::Key& key, Make make);

  const Rig& rig_;
  TimelineParts& parts_;
  const TimelineParts& earlier_;
  std::stop_token stop_;
};

}  // namespace mocapd
