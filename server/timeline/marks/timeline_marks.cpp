// The methods of Timeline and its compiler that plan walks to marks.

#include <algorithm>

#include <fmt/format.h>

#include "support/error.hpp"
#include "timeline/timeline_compiler.hpp"

namespace mocapd {
namespace {

/// A walk is kept as poses, which for a rig of 60 joints take 60 kB a second.
constexpr Seconds kLongestWalking = 7200_s;

Cut cut_of(const Walk& walk, Seconds hold) { return {walk.take, 0_s, walk.arrival, 1, hold}; }

}  // namespace

const Walk* Timeline::walk_of(std::size_t play) const {
  return has_marks() ? marks_.walks[first_pass_[play].item].get() : nullptr;
}

bool Timeline::leads_into(std::uint64_t pass, std::size_t play) const {
  if (pass > 0 && play == marks_.plays.front()) return marks_.closes_loop;
  return play != marks_.rerouted_play;
}

WalkStart Timeline::start_after(const Play& play) const {
  constexpr Seconds kStep = 1.0_s / 60;
  const auto figure_at = [&](Seconds seconds) {
    Figure figure(rest_pose(rig().skeleton));
    play.cut->sample_motion(seconds, figure.pose);
    figure.heading = play.cut->headings.at(play.cut->out);
    figure.stand(rig(), play.placement);
    return figure;
  };
  const Seconds end = play.cut->duration();
  return walk_start_between(rig(), figure_at(end - kStep), figure_at(end), kStep);
}

std::shared_ptr<const Timeline> Timeline::rerouted(std::size_t play, const WalkStart& start, const Mark& mark,
                                                   Seconds hold) const {
  const std::shared_ptr<Timeline> timeline(new Timeline(*this));
  TimelineCompiler(*timeline, parts_, {}).replace_walk(play, start, mark, hold);
  return timeline;
}

void TimelineCompiler::check_marks() const {
  if (playlist_.in_place)
    throw InputError(Fault::InvalidValue, R"(does not go with an item that has "to")", "in_place");
  if (playlist_.within) {
    throw InputError(Fault::InvalidValue, R"(does not go with an item that has "to", which keeps a loop in its place)",
                     "within");
  }
}

void TimelineCompiler::lay_out_with_marks(std::vector<Cut>& cuts) {
  Timeline::Marks& marks = timeline_.marks_;
  std::vector<Play>& pass = timeline_.first_pass_;
  marks.walks.resize(cuts.size());
  Seconds walking{};
  for (std::size_t index = 0; index < cuts.size(); ++index) {
    const Item& item = playlist_.items[index];
    const std::size_t first = pass.size();
    if (item.is_mark()) {
      marks.walks[index] = under_index("items", index, [&] { return plan_walk(index); });
      marks.plays.push_back(first);
      cuts[index] = cut_of(*marks.walks[index], item.hold);
      if (walking += cuts[index].out; walking > kLongestWalking) {
        throw InputError(Fault::Limit,
                         fmt::format("the walks take more than the limit of {} s", kLongestWalking.count()), "items");
      }
    }
    lay_out_item(index, cuts[index]);
    if (index == 0) place_first();
    place_rest_of(pass, std::max<std::size_t>(first, 1));
  }
}

std::shared_ptr<const Walk> TimelineCompiler::plan_walk(std::size_t item) {
  const Staging& staging = timeline_.marks_.staging;
  const Play* before = item == 0 ? nullptr : &timeline_.first_pass_.back();
  const Placement from = before ? before->placement : staging.start.value_or(Placement());
  const WalkPlanner& planner = *staging.planners[item];
  const Mark& mark = playlist_.items[item].mark;
  return parts_.walk(before ? before->cut : nullptr, from, planner, mark, [&] {
    return planner.walk_to(
        before ? timeline_.start_after(*before) : WalkStart{{.position = from.shift(), .yaw = from.yaw()}}, mark);
  });
}

void TimelineCompiler::plan_later_passes() {
  const std::size_t first = timeline_.marks_.plays.front();
  const Play& before = first == 0 ? timeline_.first_pass_.back() : timeline_.second_pass_[first - 1];
  const Mark& mark = timeline_.walk_of(first)->mark;  // With the same yaw, since all that follows is in its place.

  const std::shared_ptr<Timeline> later(new Timeline(timeline_));
  later->marks_.closes_loop = true;
  under_index("items", timeline_.first_pass_[first].item, [&] {
    TimelineCompiler(*later, timeline_.parts_, stop_)
        .replace_walk(first, timeline_.start_after(before), mark, timeline_.first_pass_[first].cut->hold);
  });
  timeline_.marks_.later_passes = later;
}

void TimelineCompiler::replace_walk(std::size_t play, const WalkStart& start, const Mark& mark, Seconds hold) {
  Timeline::Marks& marks = timeline_.marks_;
  const std::size_t item = timeline_.first_pass_[play].item;
  marks.rerouted_play = play;
  marks.walks[item] = std::make_shared<const Walk>(marks.staging.planners[item]->walk_to(start, mark));
  const Walk& walk = *marks.walks[item];
  const PreparedCut* cut = parts_.prepared(cut_of(walk, hold));

  TimedItem& timed = timeline_.items_[item];
  const Seconds longer = cut->duration() - std::exchange(timed.duration, cut->duration());
  timed.out = cut->out;
  timeline_.duration_ += longer;
  for (TimedItem& later : std::span(timeline_.items_).subspan(item + 1)) later.start += longer;
  for (Seconds& later : std::span(timeline_.starts_).subspan(play + 1)) later += longer;
  for (Wait& wait : timeline_.waits_) wait.start += wait.start > timed.start ? longer : 0_s;

  // The walk ends in another pose than the one that it replaces, so even a walk after it needs a seam.
  std::vector<Play>& first = timeline_.first_pass_;
  std::vector<Play>& second = timeline_.second_pass_;
  for (std::vector<Play>* pass : {&first, &second}) {
    if (!pass->empty()) (*pass)[play] = {cut, item, walk.placement};
  }
  const auto link = [&](Play& from, Play& to) { from.seam_out = to.seam_in = seam_across(from, to); };
  for (std::vector<Play>* pass : {&first, &second}) {
    if (play + 1 < pass->size()) link((*pass)[play], (*pass)[play + 1]);
  }
  const bool closes_at_start = marks.closes_loop && play == 0;
  if (closes_at_start || (timeline_.loops_ && play + 1 == first.size() && marks.plays.front() > 0)) {
    link(first.back(), second.front());
    second.back().seam_out = first.back().seam_out;
  }
  if (marks.closes_loop && play > 0) link(second[play - 1], second[play]);
  timeline_.needs_ = timeline_.find_needs();
}

}  // namespace mocapd
