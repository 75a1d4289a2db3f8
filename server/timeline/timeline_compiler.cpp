#include "timeline/timeline_compiler.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <numeric>

#include <fmt/format.h>

#include "support/cancellation.hpp"
#include "support/error.hpp"

namespace mocapd {
namespace {

constexpr Seconds kPathStep = 0.05_s;  ///< Between the points that stand for a cut's path.
constexpr std::size_t kMostPathPoints = 400'000;

/// Degrees that `within` tries at the seams inside a pass, when one turn at its end is not enough.
constexpr std::array kBends = {0, 1, -1, 2, -2, 3, -3, 5, -5, 8, -8, 12, -12, 18, -18, 24, -24, 32, -32};

bool repeats(const Item& item) { return item.repeat > 1 || item.until_next; }

/// Where the pelvis goes, in the space of the cut's take.
std::vector<GroundPoint> path_of(const Rig& rig, const Cut& cut, std::size_t most_steps) {
  const std::size_t steps = std::min(static_cast<std::size_t>((cut.out - cut.in) / kPathStep) + 1, most_steps);
  std::vector<GroundPoint> path;
  for (std::size_t step = 0; step <= steps; ++step) {
    const Seconds time = between(cut.in, cut.out, static_cast<double>(step) / static_cast<double>(steps));
    path.push_back(ground_of(cut.clip().sample_world(time, rig.pelvis).position));
  }
  return path;
}

}  // namespace

void TimelineCompiler::compile(std::span<const std::shared_ptr<const Take>> takes) {
  if (playlist_.items.empty()) return stand_still();
  check_size();
  if (playlist_.within && !playlist_.loop) throw InputError(Fault::InvalidValue, R"(needs "loop": true)", "within");
  const bool has_marks = std::ranges::any_of(playlist_.items, &Item::is_mark);
  if (has_marks) check_marks();
  std::vector<Cut> cuts = make_cuts(takes);
  parts_.reserve(cuts.size());
  snap(cuts);

  std::vector<Play>& pass = layout_.first_pass;
  pass.reserve(cuts.size());
  layout_.items.reserve(cuts.size());
  layout_.starts.reserve(cuts.size());
  if (has_marks) {
    lay_out_with_marks(cuts);
  } else {
    for (std::size_t index = 0; index < cuts.size(); ++index) lay_out_item(index, cuts[index]);
    place_first();
  }

  layout_.loops = playlist_.loop && layout_.duration > 0_s;
  if (layout_.loops && playlist_.within && !playlist_.in_place) {
    fit_within(*playlist_.within);
  } else {
    place_rest_of(pass);
  }
  close_laps();
  join(pass);
  if (layout_.loops) close_loop();

  note_costs();
  if (layout_.loops && has_marks) plan_later_passes();
}

void TimelineCompiler::stand_still() {
  Cut cut{std::make_shared<const Take>(standing_take(rig_))};
  if (const auto& planners = timeline_.staging().planners; !planners.empty()) {
    const Walk nowhere = planners.front()->walk_to({}, {.to = GroundPoint(0)});
    cut = {nowhere.take, nowhere.arrival, nowhere.arrival};
  }
  layout_.starts = {0_s};
  layout_.first_pass = {Play{parts_.prepared(cut)}};
}

void TimelineCompiler::check_size() const {
  const std::size_t most_items = std::min(kMostItems, kMostItemJoints / rig_.skeleton.size());
  if (playlist_.items.size() > most_items) {
    throw InputError(Fault::Limit,
                     fmt::format("there are {} items, and the limit is {}", playlist_.items.size(), most_items),
                     "items");
  }
  std::size_t plays = 0;
  for (const Item& item : playlist_.items) plays += item.repeat;
  if (plays > kMostPlays) {
    throw InputError(Fault::Limit,
                     fmt::format("the items repeat {} times in all, and the limit is {}", plays, kMostPlays), "items");
  }
}

std::vector<Cut> TimelineCompiler::make_cuts(std::span<const std::shared_ptr<const Take>> takes) const {
  std::vector<Cut> cuts;
  cuts.reserve(takes.size());
  for (std::size_t index = 0; index < takes.size(); ++index) {
    const Item& item = playlist_.items[index];
    under_index("items", index, [&] {
      if (item.is_mark()) return cuts.resize(index + 1);  // Its walk is planned later.
      Cut& cut = cuts.emplace_back(make_cut(takes[index], item.in, item.out));
      cut.speed = item.speed;
      cut.hold = item.hold;
      if (cut.duration() == 0_s && takes.size() > 1) {
        throw InputError(Fault::InvalidValue,
                         cut.take->file_name + " is a single pose, so it needs seconds to be held for", "hold");
      }
    });
  }
  return cuts;
}

void TimelineCompiler::snap(std::vector<Cut>& cuts) {
  std::vector<Seconds> in_slack;
  in_slack.reserve(cuts.size());
  for (std::size_t item = 0; item < cuts.size(); ++item) {
    in_slack.push_back(std::min(playlist_.items[item].snap, (cuts[item].out - cuts[item].in) / 3));
  }
  std::vector<Seconds> out_slack = in_slack;
  const auto snap_join = [&](std::size_t from, std::size_t to, Seconds hold) {
    if ((out_slack[from] == 0_s && in_slack[to] == 0_s) || !cuts[from].take || !cuts[to].take) return;
    Cut outgoing = cuts[from];
    outgoing.hold = hold;
    const Join best =
        parts_.best_join(outgoing, std::exchange(out_slack[from], 0_s), cuts[to], std::exchange(in_slack[to], 0_s));
    cuts[from].out = best.out;
    cuts[to].in = best.in;
  };
  // An item that repeats is seen to join itself most often.
  for (std::size_t item = 0; item < cuts.size(); ++item) {
    if (repeats(playlist_.items[item])) snap_join(item, item, 0_s);
  }
  for (std::size_t item = 0; item + (playlist_.loop ? 0 : 1) < cuts.size(); ++item) {
    snap_join(item, (item + 1) % cuts.size(), cuts[item].hold);
  }
}

void TimelineCompiler::lay_out_item(std::size_t index, const Cut& cut) {
  Seconds& time = layout_.duration;
  const Item& item = playlist_.items[index];
  const PreparedCut* last = parts_.prepared(cut);
  const PreparedCut* earlier = last;
  if (repeats(item) && item.hold > 0_s && last->out > last->in) {
    earlier = parts_.prepared({last->take, last->in, last->out, last->speed});
  }

  const Seconds start = time;
  const std::uint32_t plays = last->out > last->in ? item.repeat : 1;
  for (std::uint32_t play = 0; play < plays; ++play) {
    layout_.starts.push_back(start + play * earlier->duration());
    layout_.first_pass.push_back({play + 1 < plays ? earlier : last, index});
  }
  time = layout_.starts.back() + last->duration();
  const bool waits = item.until_next && earlier->duration() > 0_s;
  if (waits) {
    layout_.first_pass.back().lap.cut = earlier;
    layout_.waits.push_back({start, earlier->duration()});
  }
  TimedItem& timed = layout_.items.emplace_back(TimedItem{start, time - start, last->in, last->out});
  timed.first_play = layout_.starts.size() - plays;
  timed.plays = plays;
  if (plays > 1 || waits) timed.repeat_cost = parts_.cost(*earlier, *last);
}

void TimelineCompiler::note_costs() {
  std::vector<TimedItem>& items = layout_.items;
  const auto last_cut_of = [&](const TimedItem& item) -> const PreparedCut& {
    return *layout_.first_pass[item.first_play + item.plays - 1].cut;
  };
  for (std::size_t item = layout_.loops ? 0 : 1; item < items.size(); ++item) {
    if (playlist_.items[item].is_mark()) continue;
    const TimedItem& previous = items[(item + items.size() - 1) % items.size()];
    items[item].seam_cost = parts_.cost(last_cut_of(previous), last_cut_of(items[item]));
  }
}

double TimelineCompiler::turn_into(std::size_t item, std::size_t previous) {
  const PreparedCut& from = *layout_.first_pass[layout_.items[previous].first_play].cut;
  const PreparedCut& to = *layout_.first_pass[layout_.items[item].first_play].cut;
  if (playlist_.items[item].blend.is_cut()) return turn_between(to.course.entry, from.course.exit, Match::Facing);
  return parts_.turn(from, to);
}

Placement TimelineCompiler::placement_after(const Play& previous, const Play& play, double added_turn) {
  const Item& item = playlist_.items[play.item];
  if (item.is_mark()) return layout_.marks.walks[play.item]->placement;
  const Placement& home = layout_.marks.home;
  const AlignmentPose& entry = play.cut->course.entry;
  const AlignmentPose& exit = previous.cut->course.exit;
  const double turn = to_radians(item.turn) + added_turn;
  if (item.align == Align::None) return home * Placement::taking(entry.position, entry.position, turn);
  if (item.align == Align::Position) {
    return Placement::taking(entry.position, previous.placement * exit.position, home.yaw() + turn);
  }
  const double facing = turn_into(play.item, previous.item);
  return previous.placement * Placement::taking(entry.position, exit.position, facing + turn);
}

void TimelineCompiler::place_first() {
  Timeline::Marks& marks = layout_.marks;
  Placement& placement = layout_.first_pass[0].placement;
  const Item& item = playlist_.items[0];
  const GroundPoint& start = timeline_.entry().position;
  // No mark has been laid out yet, so this is the home that the same items would have without any.
  if (!item.is_mark()) marks.home = timeline_.home_for(marks.staging.start);
  placement =
      item.is_mark() ? marks.walks[0]->placement : marks.home * Placement::taking(start, start, to_radians(item.turn));
}

void TimelineCompiler::place_rest_of(std::vector<Play>& pass, std::size_t first) {
  for (std::size_t play = first; play < pass.size(); ++play) {
    // The cuts lie all over the heap, and waiting for each would take longer than placing it.
    const Course& later = pass[std::min(play + 8, pass.size() - 1)].cut->course;
    __builtin_prefetch(&later.entry.position);
    __builtin_prefetch(&later.exit.position);
    pass[play].placement = placement_after(pass[play - 1], pass[play], bend_);
  }
}

void TimelineCompiler::close_laps() {
  for (Play& play : layout_.first_pass) {
    if (!play.lap.cut) continue;
    const Play lap{play.lap.cut, play.item, play.placement};
    play.lap.seam = seam_between(lap, {lap.cut, lap.item, placement_after(lap, lap, 0)});
  }
}

void TimelineCompiler::fit_within(double radius) {
  if (!std::ranges::all_of(playlist_.items, [](const Item& item) { return item.align == Align::Continue; })) {
    throw InputError(Fault::InvalidValue,
                     R"(needs every item to have "align": "continue", since it works by adding a turn)", "within");
  }
  std::vector<Play>& pass = layout_.first_pass;
  const std::size_t most_steps = std::max<std::size_t>(kMostPathPoints / pass.size(), 2);
  std::map<const Cut*, std::vector<GroundPoint>> paths;
  for (const Play& play : pass) {
    if (!paths.contains(play.cut)) paths[play.cut] = path_of(rig_, *play.cut, most_steps);
  }

  double least = std::numeric_limits<double>::infinity();
  for (const int degrees : kBends) {
    throw_if_cancelled(stop_);
    bend_ = to_radians(degrees);
    place_rest_of(pass);
    std::vector<GroundPoint> path;
    for (const Play& play : pass) {
      for (const GroundPoint& point : paths[play.cut]) path.push_back(play.placement * point);
    }
    const Placement to_next = placement_after(pass.back(), pass.front(), 0) * pass.front().placement.inverse();
    layout_.tether = tether_for(path, to_next, radius);
    if (layout_.tether->reach <= radius) return;
    least = std::min(least, layout_.tether->reach);
  }
  throw InputError(Fault::OutOfRange,
                   fmt::format("no turn keeps this loop within {} m of its start; it needs at least {:.2f} m", radius,
                               std::ceil(least * 100) / 100),
                   "within");
}

void TimelineCompiler::close_loop() {
  const double turn = layout_.tether ? layout_.tether->turn : 0;
  std::vector<Play>& first = layout_.first_pass;
  std::vector<Play>& second = layout_.second_pass = first;
  second.front().placement = placement_after(first.back(), second.front(), turn);
  place_rest_of(second);
  join(second);

  Play third = second.front();
  third.placement = placement_after(second.back(), third, turn);
  layout_.next_pass = third.placement * second.front().placement.inverse();
  // Both passes end the same way, so one seam leads into every pass after the first.
  first.back().seam_out = second.back().seam_out = second.front().seam_in = seam_between(first.back(), second.front());
}

const Seam* TimelineCompiler::seam_between(const Play& from, const Play& to) {
  return playlist_.items[to.item].is_mark() ? nullptr : seam_across(from, to);
}

const Seam* TimelineCompiler::seam_across(const Play& from, const Play& to) {
  const Placement into = from.placement.inverse() * to.placement;
  // The seam must be over before the first lap's own begins.
  const PreparedCut* incoming = to.lap.cut ? to.lap.cut : to.cut;
  return parts_.seam(*from.cut, *incoming, into, playlist_.items[to.item].blend);
}

void TimelineCompiler::join(std::vector<Play>& pass) {
  for (std::size_t play = 1; play < pass.size(); ++play) {
    pass[play - 1].seam_out = pass[play].seam_in = seam_between(pass[play - 1], pass[play]);
  }
}

}  // namespace mocapd
