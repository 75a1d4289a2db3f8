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
  return has_marks() ? layout_->marks.walks[layout_->first_pass[play].item].get() : nullptr;
}

bool Timeline::leads_into(std::uint64_t pass, std::size_t play) const {
  if (pass > 0 && play == layout_->marks.plays.front()) return layout_->marks.closes_loop;
  return play != layout_->marks.rerouted_play;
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
  const auto layout = std::make_shared<Layout>(*layout_);
  const std::shared_ptr<const Timeline> timeline(new Timeline(rig_, playlist_, layout));
  TimelineCompiler(*timeline, *layout, layout_->parts, {}).replace_walk(play, start, mark, hold);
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
  Timeline::Marks& marks = layout_.marks;
  std::vector<Play>& pass = layout_.first_pass;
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
  const Staging& staging = layout_.marks.staging;
  const Play* before = item == 0 ? nullptr : &layout_.first_pass.back();
  const Placement from = before ? before->placement : staging.start.value_or(Placement());
  const WalkPlanner& planner = *staging.planners[item];
  const Mark& mark = playlist_.items[item].mark;
  return parts_.walk(before ? before->cut : nullptr, from, planner, mark, [&] {
    return planner.walk_to(
        before ? timeline_.start_after(*before) : WalkStart{{.position = from.shift(), .yaw = from.yaw()}}, mark);
  });
}

void TimelineCompiler::plan_later_passes() {
  const std::size_t first = layout_.marks.plays.front();
  const Play& before = first == 0 ? layout_.first_pass.back() : layout_.second_pass[first - 1];
  const Mark& mark = timeline_.walk_of(first)->mark;  // With the same yaw, since all that follows is in its place.

  const auto layout = std::make_shared<Timeline::Layout>(layout_);
  layout->marks.closes_loop = true;
  const std::shared_ptr<const Timeline> later(new Timeline(timeline_.rig_, playlist_, layout));
  under_index("items", layout_.first_pass[first].item, [&] {
    TimelineCompiler(*later, *layout, layout_.parts, stop_)
        .replace_walk(first, timeline_.start_after(before), mark, layout_.first_pass[first].cut->hold);
  });
  layout_.marks.later_passes = later;
}

void TimelineCompiler::replace_walk(std::size_t play, const WalkStart& start, const Mark& mark, Seconds hold) {
  Timeline::Marks& marks = layout_.marks;
  const std::size_t item = layout_.first_pass[play].item;
  marks.rerouted_play = play;
  marks.walks[item] = std::make_shared<const Walk>(marks.staging.planners[item]->walk_to(start, mark));
  const Walk& walk = *marks.walks[item];
  const PreparedCut* cut = parts_.prepared(cut_of(walk, hold));

  TimedItem& timed = layout_.items[item];
  const Seconds longer = cut->duration() - std::exchange(timed.duration, cut->duration());
  timed.out = cut->out;
  layout_.duration += longer;
  for (TimedItem& later : std::span(layout_.items).subspan(item + 1)) later.start += longer;
  for (Seconds& later : std::span(layout_.starts).subspan(play + 1)) later += longer;
  for (Wait& wait : layout_.waits) wait.start += wait.start > timed.start ? longer : 0_s;

  // The walk ends in another pose than the one that it replaces, so even a walk after it needs a seam.
  std::vector<Play>& first = layout_.first_pass;
  std::vector<Play>& second = layout_.second_pass;
  for (std::vector<Play>* pass : {&first, &second}) {
    if (!pass->empty()) (*pass)[play] = {cut, item, walk.placement};
  }
  const auto link = [&](Play& from, Play& to) { from.seam_out = to.seam_in = seam_across(from, to); };
  for (std::vector<Play>* pass : {&first, &second}) {
    if (play + 1 < pass->size()) link((*pass)[play], (*pass)[play + 1]);
  }
  const bool closes_at_start = marks.closes_loop && play == 0;
  if (closes_at_start || (layout_.loops && play + 1 == first.size() && marks.plays.front() > 0)) {
    link(first.back(), second.front());
    second.back().seam_out = first.back().seam_out;
  }
  if (marks.closes_loop && play > 0) link(second[play - 1], second[play]);
  layout_.needs = timeline_.find_needs();
}

}  // namespace mocapd
