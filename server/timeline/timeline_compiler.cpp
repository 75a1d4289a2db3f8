#include "timeline/timeline_compiler.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include <fmt/format.h>

#include "support/error.hpp"
#include "timeline/seam/joins.hpp"

namespace mocapd {
namespace {

constexpr double kPathStep = 0.05;  ///< Seconds between the points that stand for a cut's path.
constexpr std::size_t kMostPathPoints = 400'000;

/// Degrees that `within` tries at the seams inside a pass, when one turn at its end is not enough.
constexpr std::array kBends = {0, 1, -1, 2, -2, 3, -3, 5, -5, 8, -8, 12, -12, 18, -18, 24, -24, 32, -32};

bool repeats(const Item& item) { return item.repeat > 1 || item.until_next; }

/// Moves each cut's ends to the cheapest joins. An end that has been chosen is not moved again.
void snap(const Capture& rig, const Playlist& playlist, std::vector<Cut>& cuts) {
  std::vector<double> in_slack;
  for (std::size_t item = 0; item < cuts.size(); ++item) {
    in_slack.push_back(std::min(playlist.items[item].snap, (cuts[item].out - cuts[item].in) / 3));
  }
  std::vector<double> out_slack = in_slack;
  const auto snap_join = [&](std::size_t from, std::size_t to, double hold) {
    if (out_slack[from] == 0 && in_slack[to] == 0) return;
    Cut outgoing = cuts[from];
    outgoing.hold = hold;
    const Join best =
        best_join_near(rig, outgoing, std::exchange(out_slack[from], 0), cuts[to], std::exchange(in_slack[to], 0));
    cuts[from].out = best.out;
    cuts[to].in = best.in;
  };
  // An item that repeats is seen to join itself most often.
  for (std::size_t item = 0; item < cuts.size(); ++item) {
    if (repeats(playlist.items[item])) snap_join(item, item, 0);
  }
  for (std::size_t item = 0; item + (playlist.loop ? 0 : 1) < cuts.size(); ++item) {
    snap_join(item, (item + 1) % cuts.size(), cuts[item].hold);
  }
}

/// Where the pelvis goes, in the space of the cut's take.
std::vector<GroundPoint> path_of(const Capture& rig, const Cut& cut, std::size_t most_steps) {
  const std::size_t steps = std::min(static_cast<std::size_t>((cut.out - cut.in) / kPathStep) + 1, most_steps);
  std::vector<GroundPoint> path;
  for (std::size_t step = 0; step <= steps; ++step) {
    const double time = std::lerp(cut.in, cut.out, static_cast<double>(step) / static_cast<double>(steps));
    path.push_back(ground_of(cut.clip().sample_world(time, rig.pelvis).position));
  }
  return path;
}

}  // namespace

void TimelineCompiler::compile(std::span<const std::shared_ptr<const Take>> takes) {
  if (playlist_.items.empty()) return stand_still();
  check_size();
  if (playlist_.within && !playlist_.loop) throw InputError(Fault::InvalidValue, R"(needs "loop": true)", "within");
  std::vector<Cut> cuts = make_cuts(takes);
  snap(rig_, playlist_, cuts);
  lay_out(cuts);

  timeline_.loops_ = playlist_.loop && timeline_.duration_ > 0;
  std::vector<Play>& pass = timeline_.first_pass_;
  const GroundPoint& start = timeline_.entry().position;
  pass[0].placement = Placement::taking(start, start, to_radians(playlist_.items[0].turn));
  if (timeline_.loops_ && playlist_.within && !playlist_.in_place) {
    fit_within(*playlist_.within);
  } else {
    place_rest_of(pass);
  }
  close_laps();
  join(pass);
  if (timeline_.loops_) close_loop();

  for (std::size_t item = timeline_.loops_ ? 0 : 1; item < cuts.size(); ++item) {
    timeline_.items_[item].seam_cost = join_cost(rig_, cuts[(item + cuts.size() - 1) % cuts.size()], cuts[item]);
  }
}

void TimelineCompiler::stand_still() {
  const auto take = std::make_shared<const Take>(make_take(timeline_.rig_, rig_, false));
  const Cut& cut = timeline_.cuts_.emplace_back(Cut{take, take->start, take->start});
  timeline_.courses_ = {course_of(rig_, cut)};
  timeline_.starts_ = {0};
  timeline_.first_pass_ = {Play{&cut}};
}

void TimelineCompiler::check_size() const {
  const std::size_t most_items = std::min(kMostItems, kMostItemJoints / rig_.skeleton().size());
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
  for (std::size_t index = 0; index < takes.size(); ++index) {
    const Item& item = playlist_.items[index];
    under_path(index_path("items", index), [&] {
      Cut& cut = cuts.emplace_back(make_cut(takes[index], item.in, item.out));
      cut.speed = item.speed;
      cut.hold = item.hold;
      if (cut.duration() == 0 && takes.size() > 1) {
        throw InputError(Fault::InvalidValue,
                         cut.take->file_name + " is a single pose, so it needs seconds to be held for", "hold");
      }
    });
  }
  return cuts;
}

void TimelineCompiler::lay_out(const std::vector<Cut>& cuts) {
  double& time = timeline_.duration_;
  for (std::size_t index = 0; index < cuts.size(); ++index) {
    const Item& item = playlist_.items[index];
    const Cut* last = &timeline_.cuts_.emplace_back(cuts[index]);
    const Cut* earlier = last;
    if (repeats(item) && item.hold > 0 && last->out > last->in) {
      earlier = &timeline_.cuts_.emplace_back(Cut{last->take, last->in, last->out, last->speed});
    }
    timeline_.courses_.push_back(course_of(rig_, *last));

    const double start = time;
    const std::uint32_t plays = last->out > last->in ? item.repeat : 1;
    for (std::uint32_t play = 0; play < plays; ++play) {
      timeline_.starts_.push_back(start + play * earlier->duration());
      timeline_.first_pass_.push_back({play + 1 < plays ? earlier : last, index});
    }
    time = timeline_.starts_.back() + last->duration();
    const bool waits = item.until_next && earlier->duration() > 0;
    if (waits) {
      timeline_.first_pass_.back().lap.cut = earlier;
      timeline_.waits_.push_back({start, earlier->duration()});
    }
    TimedItem& timed = timeline_.items_.emplace_back(TimedItem{item.id, start, time - start, last->in, last->out});
    timed.first_play = timeline_.starts_.size() - plays;
    timed.plays = plays;
    if (plays > 1 || waits) timed.repeat_cost = join_cost(rig_, *earlier, *last);
  }
}

double TimelineCompiler::turn_into(std::size_t item, std::size_t previous) const {
  const Course& outgoing = timeline_.courses_[previous];
  const Course& incoming = timeline_.courses_[item];
  if (playlist_.items[item].blend.is_cut()) return turn_between(incoming.entry, outgoing.exit, Match::Facing);

  const auto [known, is_new] = known_turns_.try_emplace({item, previous});
  const auto first_cut_of = [&](std::size_t index) -> const Cut& {
    return *timeline_.first_pass_[timeline_.items_[index].first_play].cut;
  };
  if (is_new) {
    Cut unheld = first_cut_of(previous);
    unheld.hold = 0;
    known->second = turn_at_seam(rig_, unheld, outgoing, first_cut_of(item), incoming);
  }
  return known->second;
}

Placement TimelineCompiler::placement_after(const Play& previous, const Play& play, double added_turn) const {
  const Item& item = playlist_.items[play.item];
  const AlignmentPose& entry = timeline_.courses_[play.item].entry;
  const AlignmentPose& exit = timeline_.courses_[previous.item].exit;
  const double turn = to_radians(item.turn) + added_turn;
  if (item.align == Align::None) return Placement::taking(entry.position, entry.position, turn);
  if (item.align == Align::Position) return Placement::taking(entry.position, previous.placement * exit.position, turn);
  const double facing = turn_into(play.item, previous.item);
  return previous.placement * Placement::taking(entry.position, exit.position, facing + turn);
}

void TimelineCompiler::place_rest_of(std::vector<Play>& pass) const {
  for (std::size_t play = 1; play < pass.size(); ++play) {
    pass[play].placement = placement_after(pass[play - 1], pass[play], bend_);
  }
}

void TimelineCompiler::close_laps() {
  for (Play& play : timeline_.first_pass_) {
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
  std::vector<Play>& pass = timeline_.first_pass_;
  const std::size_t most_steps = std::max<std::size_t>(kMostPathPoints / pass.size(), 2);
  std::map<const Cut*, std::vector<GroundPoint>> paths;
  for (const Cut& cut : timeline_.cuts_) paths[&cut] = path_of(rig_, cut, most_steps);

  double least = std::numeric_limits<double>::infinity();
  for (const int degrees : kBends) {
    bend_ = to_radians(degrees);
    place_rest_of(pass);
    std::vector<GroundPoint> path;
    for (const Play& play : pass) {
      for (const GroundPoint& point : paths[play.cut]) path.push_back(play.placement * point);
    }
    const Placement to_next = placement_after(pass.back(), pass.front(), 0) * pass.front().placement.inverse();
    timeline_.tether_ = tether_for(path, to_next, radius);
    if (timeline_.tether_->reach <= radius) return;
    least = std::min(least, timeline_.tether_->reach);
  }
  throw InputError(Fault::OutOfRange,
                   fmt::format("no turn keeps this loop within {} m of its start; it needs at least {:.2f} m", radius,
                               std::ceil(least * 100) / 100),
                   "within");
}

void TimelineCompiler::close_loop() {
  const double turn = timeline_.tether_ ? timeline_.tether_->turn : 0;
  std::vector<Play>& first = timeline_.first_pass_;
  std::vector<Play>& second = timeline_.second_pass_ = first;
  second.front().placement = placement_after(first.back(), second.front(), turn);
  place_rest_of(second);
  join(second);

  Play third = second.front();
  third.placement = placement_after(second.back(), third, turn);
  timeline_.next_pass_ = third.placement * second.front().placement.inverse();
  // Both passes end the same way, so one seam leads into every pass after the first.
  first.back().seam_out = second.back().seam_out = second.front().seam_in = seam_between(first.back(), second.front());
}

const Seam* TimelineCompiler::seam_between(const Play& from, const Play& to) {
  const Item& item = playlist_.items[to.item];
  const Placement into = from.placement.inverse() * to.placement;
  const Cut* incoming = to.lap.cut ? to.lap.cut : to.cut;  // The seam must be over before the first lap's own begins.
  const auto [first, end] = known_seams_.equal_range({from.cut, incoming});
  for (auto known = first; known != end; ++known) {
    if (known->second->junction().into.is_near(into)) return known->second;
  }
  const Seam* seam = &timeline_.seams_.emplace_back(Junction{&rig_, from.cut, incoming, into}, item.blend);
  known_seams_.emplace(std::pair(from.cut, incoming), seam);
  return seam;
}

void TimelineCompiler::join(std::vector<Play>& pass) {
  for (std::size_t play = 1; play < pass.size(); ++play) {
    pass[play - 1].seam_out = pass[play].seam_in = seam_between(pass[play - 1], pass[play]);
  }
}

}  // namespace mocapd
